import { describe, expect, test } from 'vitest';
import { createDatabase, sql } from '@/testing/databases';
import { contentOf, fromDatabase, holdOpen } from '@/testing/runs';

const shop = `
  CREATE TABLE customer (id int PRIMARY KEY, name text, changed timestamptz DEFAULT '2020-01-01');
  CREATE TABLE orders (
    id int PRIMARY KEY, customer int REFERENCES customer, replaces int REFERENCES orders,
    state text, total numeric(10, 2), changed timestamptz DEFAULT '2020-01-01');
  CREATE TABLE line (orders int, position int, note text, PRIMARY KEY (orders, position));
  CREATE VIEW open_orders AS SELECT id, state FROM orders WHERE state = 'open';
  INSERT INTO customer SELECT n, 'Customer ' || n FROM generate_series(1, 10) n;
  INSERT INTO orders
    SELECT n, n % 5 + 1, nullif(n - 1, 0), (ARRAY['open', 'closed'])[n % 2 + 1], n * 1.25
    FROM generate_series(1, 100) n;
  INSERT INTO line SELECT n / 3, n % 3, E'a\\tb' || n FROM generate_series(0, 29) n`;

const ids = async (runner, table) =>
  (await runner.inWarehouse(`SELECT id FROM ${table} ORDER BY id`)).map(({ id }) => id);

describe('options', () => {
  test('a second run changes only what differs, and the copy equals the source', async () => {
    const { run, inSource, sourceUrl, warehouse } = await fromDatabase(shop);
    expect(await run({ table: 'orders' })).toMatchObject({
      status: 'completed',
      expected: 100,
      read: 100,
      written: 100,
      error: null,
    });
    await inSource(`UPDATE orders SET state = '' WHERE id = 7`);
    expect(await run({ table: 'orders' })).toMatchObject({ read: 100, written: 1, unchanged: 99 });
    expect(await contentOf(warehouse, 'orders')).toEqual(await contentOf(sourceUrl, 'orders'));
  });

  test('a condition, chosen fields and another table name', async () => {
    const { run, inWarehouse } = await fromDatabase(shop);
    const condition = 'state=open^total<6^customer.nameENDSWITH5';
    await run({ table: 'orders', condition, fields: ['total'], targetTable: 'cheap' });
    expect(await inWarehouse('SELECT * FROM cheap')).toEqual([{ id: 4, total: '5.00' }]);
  });

  test('a row limit takes the first matches in key order', async () => {
    const runner = await fromDatabase(shop);
    const run = await runner.run({ table: 'orders', condition: 'state=open', limit: 3 });
    expect(run).toMatchObject({ status: 'completed', expected: 3, written: 3 });
    expect(await ids(runner, 'orders')).toEqual([2, 4, 6]);
  });

  test('listed ids may be composite, and the log says how many matched nothing', async () => {
    const { run, inWarehouse, logOf } = await fromDatabase(shop);
    const { id } = await run({
      table: 'line',
      ids: [
        [1, 2],
        [1, 2],
        [99, 0],
      ],
    });
    expect(await inWarehouse('SELECT note FROM line')).toEqual([{ note: 'a\tb5' }]);
    expect(await logOf(id)).toContain('Of 2 listed ids, 1 matched no record');
  });

  test('insert only leaves existing rows alone, and says so', async () => {
    const { run, inSource, inWarehouse } = await fromDatabase(shop);
    await run({ table: 'customer' });
    await inSource(`UPDATE customer SET name = 'Renamed'; INSERT INTO customer VALUES (11, 'New')`);
    const second = await run({ table: 'customer', insertOnly: true });
    expect(second).toMatchObject({ status: 'completed', read: 11, written: 1, skipped: 10 });
    expect(second.tables[0].skipReasons[0].reason).toContain('Already in the target');
    expect(await inWarehouse(`SELECT FROM customer WHERE name = 'Renamed'`)).toEqual([]);
  });

  test('a view is refused until its key is named', async () => {
    const { run } = await fromDatabase(shop);
    await expect(run({ table: 'open_orders' })).rejects.toMatchObject({
      code: 'no_usable_key',
      problems: [{ path: ['shares', 0, 'key'] }],
    });
    await expect(run({ table: 'open_orders', key: ['state'] })).rejects.toMatchObject({
      code: 'no_usable_key',
    });
    expect(await run({ table: 'open_orders', key: ['id'] })).toMatchObject({ written: 50 });
  });

  test('every option at fault is named at once', async () => {
    const { run } = await fromDatabase(shop);
    const share = {
      table: 'orders',
      condition: 'nope=1',
      fields: ['totl'],
      references: ['state'],
      journals: true,
      updatesSinceLastRun: true,
    };
    const { problems } = await run(share).catch((error) => error);
    expect(Object.fromEntries(problems.map(({ path, message }) => [path[2], message]))).toEqual({
      condition: expect.stringContaining('nope'),
      fields: 'orders has no field totl. Did you mean total?',
      references: 'state is not a reference field.',
      journals: expect.stringContaining('ServiceNow'),
      updatedColumn: expect.stringContaining('changed'),
    });
  });

  test('referenced records arrive once each, and those of its own table keep its fields', async () => {
    const runner = await fromDatabase(shop);
    const run = await runner.run({
      table: 'orders',
      condition: 'idIN10,11,15',
      fields: ['state'],
      references: ['customer', 'replaces'],
    });
    expect(run).toMatchObject({ status: 'completed', read: 3 });
    expect(run.tables.find(({ table }) => table === 'customer')).toMatchObject({
      related: true,
      read: 2,
    });
    expect(await ids(runner, 'customer')).toEqual([1, 2]);
    expect(
      await runner.inWarehouse('SELECT * FROM orders WHERE id IN (9, 14) ORDER BY id'),
    ).toEqual([
      { id: 9, customer: 5, replaces: 8, state: 'closed' },
      { id: 14, customer: 5, replaces: 13, state: 'open' },
    ]);
  });

  test('row security makes a run incomplete until the share accepts it', async () => {
    const { run, apply, inSource, sourceUrl } = await fromDatabase(shop);
    const url = new URL(sourceUrl);
    Object.assign(url, { username: `reader${url.pathname.slice(5)}`, password: 'secret' });
    await inSource(`
      CREATE ROLE ${url.username} LOGIN PASSWORD 'secret'; GRANT SELECT ON customer TO ${url.username};
      ALTER TABLE customer ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON customer USING (id < 3)`);
    await apply({ connections: [{ name: 'source', type: 'postgres', url: url.href }] });
    expect(await run({ table: 'customer' })).toMatchObject({
      status: 'incomplete',
      written: 2,
      error: expect.stringContaining('Row security'),
    });
    expect(await run({ table: 'customer', acceptHiddenRows: true })).toMatchObject({
      status: 'completed',
    });
  });
});

describe('updates since the last run', () => {
  const share = { table: 'orders', updatesSinceLastRun: true, updatedColumn: 'changed' };

  test('reads changed and unstamped rows, and one that was still uncommitted last time', async () => {
    const { run, inSource, sourceUrl, warehouse } = await fromDatabase(shop);
    const commit = await holdOpen(
      sourceUrl,
      `UPDATE orders SET state = 'late', changed = now() WHERE id = 1`,
    );
    expect(await run(share)).toMatchObject({ read: 100 });
    await commit();
    await inSource(
      `UPDATE orders SET state = 'x', changed = CASE id WHEN 2 THEN now() END WHERE id IN (2, 3)`,
    );
    expect(await run(share)).toMatchObject({ status: 'completed', read: 3, written: 3 });
    expect(await contentOf(warehouse, 'orders')).toEqual(await contentOf(sourceUrl, 'orders'));
  });

  test('finds a record that comes to match a dot-walked condition without being updated', async () => {
    const { run, inSource } = await fromDatabase(shop);
    const walked = { ...share, condition: 'customer.name=VIP' };
    expect(await run(walked)).toMatchObject({ status: 'completed', read: 0 });
    await inSource(`UPDATE customer SET name = 'VIP' WHERE id = 1`);
    expect(await run(walked)).toMatchObject({ written: 20 });
  });

  test('reads everything after the condition widens or the source gains a column', async () => {
    const { run, inSource } = await fromDatabase(shop);
    await run({ ...share, condition: 'state=open' });
    expect(await run(share)).toMatchObject({ read: 100, written: 50 });
    await inSource(`ALTER TABLE orders ADD region text DEFAULT 'north'`);
    expect(await run(share)).toMatchObject({ written: 100 });
    expect(await run(share)).toMatchObject({ read: 0 });
  });

  test('reads everything after the target was emptied, even if another share refilled part', async () => {
    const { run, inWarehouse } = await fromDatabase(shop);
    await run(share);
    await inWarehouse('TRUNCATE orders');
    await run({ name: 'few', table: 'orders', limit: 5 });
    expect(await run(share)).toMatchObject({ read: 100, written: 95 });
  });

  test('does not move on past a run that was incomplete', async () => {
    const { run, inWarehouse } = await fromDatabase(shop);
    await inWarehouse('CREATE TABLE orders (id int PRIMARY KEY CONSTRAINT lucky CHECK (id <> 13))');
    expect(await run(share)).toMatchObject({ status: 'incomplete', failed: 1 });
    await inWarehouse('ALTER TABLE orders DROP CONSTRAINT lucky');
    expect(await run(share)).toMatchObject({ status: 'completed', written: 1 });
  });

  test('sends a referenced record that changed on its own, and no unrelated one', async () => {
    const { run, inSource, copied } = await fromDatabase(shop);
    const withCustomers = { ...share, condition: 'id=1', references: ['customer'] };
    await run(withCustomers);
    await inSource(`UPDATE customer SET name = 'Renamed ' || id`);
    expect(await run(withCustomers)).toMatchObject({ status: 'completed', read: 0 });
    expect(await copied('customer', 'name')).toEqual(['Renamed 2']);
  });
});

describe('target tables', () => {
  test('a second source cannot merge into a table until its share allows it', async () => {
    const { run, apply, copied } = await fromDatabase(shop);
    const url = await createDatabase();
    await sql(
      url,
      `CREATE TABLE customer (id int PRIMARY KEY, name text); INSERT INTO customer VALUES (1, 'Other')`,
    );
    await apply({ connections: [{ name: 'other', type: 'postgres', url }] });
    await run({ table: 'customer' });

    const other = { name: 'other', source: 'other', table: 'customer' };
    expect(await run(other)).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('allowMerge'),
    });
    expect(await copied('customer', 'name')).not.toContain('Other');
    expect(await run({ ...other, allowMerge: true })).toMatchObject({ written: 1 });
  });

  test('a share never writes to its own source table', async () => {
    const { run, apply } = await fromDatabase(shop);
    await apply({ queues: [{ name: 'back', target: 'source' }] });
    const share = { table: 'customer', queue: 'back' };
    expect(await run(share)).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('its own source'),
    });
    expect(await run({ ...share, targetTable: 'customer_copy' })).toMatchObject({ written: 10 });
  });
});
