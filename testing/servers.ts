import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { claimDataDir } from '@/cli/launcher/claim';
import { startPostgres } from '@/cli/launcher/postgres';
import { startRedis } from '@/cli/launcher/redis';
import { Stack } from '@/cli/launcher/stack';

/** Global set-up: a private PostgreSQL and Redis, unless TEST_DATABASE_URL or TEST_REDIS_URL is set. */
export default async function startTestServers() {
  const dataDir = mkdtempSync(path.join(tmpdir(), 'shareline-test-'));
  const stack = new Stack();
  stack.defer(() => rmSync(dataDir, { recursive: true }));
  try {
    await claimDataDir(dataDir);
    process.env.TEST_DATABASE_URL ||= await startPostgres(stack, dataDir, { fsync: 'off' });
    process.env.TEST_REDIS_URL ||= await startRedis(stack, dataDir, { databases: 1024 });
  } catch (error) {
    await stack.stop();
    throw error;
  }
  return () => stack.stop();
}
