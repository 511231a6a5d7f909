import { randomBytes } from 'node:crypto';
import { sql } from '@/testing/databases';

/** The URL of a new database on the server's own PostgreSQL. */
export async function createDatabase(server) {
  const name = `e2e_${randomBytes(6).toString('hex')}`;
  await sql(server.environment.DATABASE_URL, `CREATE DATABASE ${name}`);
  return Object.assign(new URL(server.environment.DATABASE_URL), { pathname: name }).href;
}

/** A share of 120 orders between two new databases. Everything is named after `name`. */
export async function createOrdersShare(server, name) {
  const [sourceUrl, targetUrl] = [await createDatabase(server), await createDatabase(server)];
  await sql(
    sourceUrl,
    `CREATE TABLE orders (id int PRIMARY KEY, note text);
     INSERT INTO orders
       SELECT id, CASE id WHEN 1 THEN NULL WHEN 2 THEN '' ELSE 'Order ' || id END
       FROM generate_series(1, 120) id`,
  );
  const [source, target, queue] = [`${name} source`, `${name} target`, `${name} queue`];
  const config = {
    connections: [
      { name: source, type: 'postgres', url: sourceUrl },
      { name: target, type: 'postgres', url: targetUrl },
    ],
    queues: [{ name: queue, target }],
    shares: [{ name, source, table: 'orders', queue }],
  };
  await server.api('POST /config/apply', { config });
  return {
    name,
    source,
    target,
    queue,
    sourceUrl,
    targetUrl,
    /** Makes the target refuse the last three orders. */
    refuseSome: () =>
      sql(
        targetUrl,
        'CREATE TABLE orders (id int PRIMARY KEY, note text, CONSTRAINT early CHECK (id <= 117))',
      ),
    copied: async () => (await sql(targetUrl, 'SELECT count(*)::int FROM orders'))[0].count,
  };
}

export async function runToEnd({ api }, name) {
  let run = await api('POST /shares/:name/runs', { name });
  while (!run.finished) run = await api('GET /runs/:id', { id: run.id, wait: 10_000 });
  return run;
}
