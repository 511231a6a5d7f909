import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { createTestApi } from './api';
import { createDatabase, sql } from './databases';

/** A database with two tables. Its URL has a password, which the test server must accept. */
export async function createShop() {
  const url = new URL(await createDatabase());
  url.password ||= 'shop-secret';
  await sql(
    url.href,
    `CREATE TABLE orders (id int PRIMARY KEY, state text, note text);
     CREATE TABLE customers (id text PRIMARY KEY, name text)`,
  );
  return url;
}

/** An API for one test, with a connection `shop` and a queue `out` to a connection `warehouse`. */
export async function createConfiguredApi(shop) {
  const api = await createTestApi();
  onTestFinished(() => api.engine.close());
  const apply = (config, dryRun = false) => api.call('POST /config/apply', { config, dryRun });
  await apply({
    connections: ['shop', 'warehouse'].map((name) => ({ name, type: 'postgres', url: shop.href })),
    queues: [{ name: 'out', target: 'warehouse' }],
  });
  /** Every stored row that an edit could touch. */
  const stored = () =>
    Promise.all(
      ['connection', 'queue', 'share', 'auditEntry'].map((model) =>
        api.engine.db[model].findMany({ orderBy: { id: 'asc' } }),
      ),
    );
  return { ...api, apply, stored };
}

export function ordersShare(options = {}) {
  return { name: 'orders', source: 'shop', table: 'orders', queue: 'out', ...options };
}

/** The URL of a database server that hangs up on everyone, for as long as the test lasts. */
export async function deadDatabase() {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `postgres://me:dead-secret@127.0.0.1:${server.address().port}/dead`;
}
