import { sql } from '@/testing/databases';
import { createDatabase } from './warehouse';

/** 40 invoices, the first 30 paid, with three lines each, and a vault to archive them in. */
export async function createShop(server, name) {
  const [url, vaultUrl] = [await createDatabase(server), await createDatabase(server)];
  await sql(
    url,
    `CREATE TABLE invoice (id int PRIMARY KEY, customer text, total numeric(10, 2), paid boolean,
       issued timestamptz);
     CREATE TABLE invoice_line (id int PRIMARY KEY, invoice_id int NOT NULL REFERENCES invoice,
       item text, scan bytea);
     INSERT INTO invoice
       SELECT n, CASE n WHEN 1 THEN NULL WHEN 2 THEN '' ELSE 'Größe ' || n END, n * 1.1, n <= 30,
         timestamptz '2024-01-01 00:00:00.123456Z' + n * interval '1 day'
       FROM generate_series(1, 40) n;
     INSERT INTO invoice_line
       SELECT n, (n + 2) / 3, 'Item ' || n, sha256(n::text::bytea) FROM generate_series(1, 120) n`,
  );
  const [source, vault, queue] = [`${name} shop`, `${name} vault`, `${name} queue`];
  const apply = (config) => server.api('POST /config/apply', { config });
  await apply({
    connections: [
      { name: source, type: 'postgres', url },
      { name: vault, type: 'postgres', url: vaultUrl },
    ],
    queues: [{ name: queue, target: vault, children: 2 }],
  });
  const rowsOf = (table) => sql(url, `SELECT t::text FROM ${table} t ORDER BY id`);
  return {
    source,
    vault,
    queue,
    url,
    vaultUrl,
    apply,
    content: async () => [await rowsOf('invoice'), await rowsOf('invoice_line')],
    /** Saves an archive called `name`, of the paid invoices unless `settings` say otherwise. */
    saveArchive: (settings = {}) => {
      const paid = { condition: 'paid=true', dependants: ['invoice_line.invoice_id'] };
      return apply({ archives: [{ name, source, queue, table: 'invoice', ...paid, ...settings }] });
    },
  };
}
