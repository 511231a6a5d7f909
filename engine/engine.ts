import { Redis } from 'ioredis';
import { ConnectorPool } from './connectors/pool';
import type { Environment } from './environment';
import { log } from './log';
import { type Database, openDatabase } from './store/database';
import { Vault } from './store/vault';

/** What every feature works with. A process opens one and passes it down. */
export interface Engine {
  db: Database;
  redis: Redis;
  vault: Vault;
  connectors: ConnectorPool;
  close(): Promise<void>;
}

export function openEngine(environment: Environment): Engine {
  const db = openDatabase(environment.DATABASE_URL);
  const redis = new Redis(environment.REDIS_URL);
  redis.on('error', (err) => log.warn({ err }, 'Redis is not answering'));
  const vault = new Vault(Buffer.from(environment.SHARELINE_KEY, 'hex'));
  const connectors = new ConnectorPool(vault, redis);
  return {
    db,
    redis,
    vault,
    connectors,
    async close() {
      await connectors.close();
      await db.$disconnect();
      redis.disconnect();
    },
  };
}
