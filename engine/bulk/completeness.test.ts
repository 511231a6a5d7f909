import { expect, test } from 'vitest';
import { applyConfig } from '@/engine/config/apply';
import { shareViews } from '@/engine/config/share-views';
import { overview } from '@/engine/overview/overview';
import { createDatabase, sql } from '@/testing/databases';
import { contentOf, eventually, fromDatabase, holdOpen } from '@/testing/runs';

// Each of these is a way in which a run could say Completed over a copy that is not whole.

const items = (count = 20) => `
  CREATE TABLE item (id int PRIMARY KEY, note text, price numeric(10, 2), changed timestamptz DEFAULT '2020-01-01');
  INSERT INTO item SELECT n, 'Note ' || n, n FROM generate_series(1, ${count}) n`;
const updates = { table: 'item', updatesSinceLastRun: true, updatedColumn: 'changed' };

/** Runs `meddle` once the run has read all that it can, and before its queue delivers any of it. */
async function meddledWith(runner, meddle) {
  await runner.pauseQueue(true);
  const id = await runner.start({ table: 'item' });
  await eventually(async () => (await runner.look(id)).read).toBe(20);
  await meddle();
  await runner.pauseQueue(false);
  return runner.finished(id);
}

test.each([
  ['a column was dropped', 'ALTER TABLE item DROP note'],
  ['some rows were deleted', 'DELETE FROM item WHERE id > 1'],
])('an incremental run reads everything after %s in the target', async (_, damage) => {
  const { run, inWarehouse } = await fromDatabase(items());
  await run(updates);
  await inWarehouse(damage);
  expect(await run(updates)).toMatchObject({ status: 'completed', read: 20 });
  expect(await inWarehouse('SELECT count(note)::int FROM item')).toEqual([{ count: 20 }]);
  expect(await run(updates)).toMatchObject({ status: 'completed', read: 0 });
});

test('a run fails if its rows are deleted from the target before it ends', async () => {
  const { run, inWarehouse } = await fromDatabase(items());
  await inWarehouse(`
    CREATE TABLE item (id int PRIMARY KEY);
    CREATE FUNCTION tidy() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM item WHERE id < 5; RETURN NULL; END';
    CREATE TRIGGER tidy AFTER INSERT ON item EXECUTE FUNCTION tidy()`);
  expect(await run({ table: 'item' })).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('Rows were deleted from item'),
  });
});

test('a run fails if a source column is retyped under it, and the next one widens', async () => {
  const runner = await fromDatabase(items());
  const retype = () => runner.inSource('ALTER TABLE item ALTER price TYPE numeric(10, 4)');
  expect(await meddledWith(runner, retype)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('price of item changed'),
  });
  await runner.run({ table: 'item' });
  expect(await contentOf(runner.warehouse, 'item')).toEqual(
    await contentOf(runner.sourceUrl, 'item'),
  );
});

test('a run that finds far fewer records than the source counted is incomplete', async () => {
  // The view empties once it has been counted.
  const { run, inSource } = await fromDatabase(items(500));
  await inSource(`
    CREATE FUNCTION is_counting() RETURNS boolean LANGUAGE sql AS $$ SELECT current_query() LIKE '%count(*)%' $$;
    CREATE VIEW fleeting AS SELECT * FROM item WHERE id < 10 OR is_counting()`);
  expect(await run({ table: 'fleeting', key: ['id'] })).toMatchObject({
    status: 'incomplete',
    error: expect.stringContaining('counted 500 records at the start and had 9'),
  });
});

test.each([false, true])(
  'a row that a trigger alters fails (insert only: %s)',
  async (insertOnly) => {
    const { run, inWarehouse } = await fromDatabase(items());
    await inWarehouse(`
    CREATE TABLE item (id int PRIMARY KEY, note text);
    CREATE FUNCTION clip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.note := left(NEW.note, 6); RETURN NEW; END';
    CREATE TRIGGER clip BEFORE INSERT OR UPDATE ON item FOR EACH ROW EXECUTE FUNCTION clip()`);
    expect(await run({ table: 'item', insertOnly })).toMatchObject({
      status: 'incomplete',
      written: 9,
      failed: 11,
    });
  },
);

test('a connection that is pointed elsewhere does not overwrite what it copied before', async () => {
  const { run, apply } = await fromDatabase(items());
  await run({ table: 'item' });
  const url = await createDatabase();
  await sql(url, items(5));
  await apply({ connections: [{ name: 'source', type: 'postgres', url }] });
  expect(await run({ table: 'item' })).toMatchObject({ status: 'failed', read: 0 });
  await run({ table: 'item', allowMerge: true });
  expect(await run({ table: 'item' })).toMatchObject({ status: 'completed' });
});

test("a table with rows of its own is overwritten only on an admin's word", async () => {
  const { run, engine, inWarehouse } = await fromDatabase(items());
  await inWarehouse(
    `CREATE TABLE item (id int PRIMARY KEY, note text); INSERT INTO item VALUES (1, 'precious')`,
  );
  expect(await run({ table: 'item' })).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('did not write'),
  });
  const shares = [
    { name: 'item', source: 'source', table: 'item', queue: 'out', allowMerge: true },
  ];
  await expect(
    applyConfig(engine, { name: 'o', role: 'operator' }, { shares }),
  ).rejects.toMatchObject({ code: 'forbidden' });
  expect(await run(shares[0])).toMatchObject({ status: 'completed', written: 20 });
});

test("a run's error, which viewers read, quotes no value", async () => {
  const { run } = await fromDatabase(
    `${items()}; CREATE VIEW cast_item AS SELECT id, note::int FROM item`,
  );
  const { error } = await run({ table: 'cast_item', key: ['id'] });
  expect(error).toContain('invalid input syntax');
  expect(error).not.toContain('Note');
});

test('a key of a composite type pages to the end', async () => {
  const { run } = await fromDatabase(`
    CREATE TYPE pair AS (a int, b text); CREATE TABLE paired (k pair PRIMARY KEY);
    INSERT INTO paired SELECT (n, 'x')::pair FROM generate_series(1, 5000) n`);
  expect(await run({ table: 'paired' })).toMatchObject({ status: 'completed', written: 5000 });
});

test('cancel ends a run that is stuck in its start', async () => {
  const { start, control, finished, sourceUrl, inSource } = await fromDatabase(items());
  const release = await holdOpen(sourceUrl, 'LOCK item');
  const id = await start({ table: 'item' });
  await eventually(() =>
    inSource(`SELECT FROM pg_locks WHERE NOT granted AND relation = 'item'::regclass`),
  ).toHaveLength(1);
  await control(id, 'cancel');
  expect(await finished(id)).toMatchObject({ status: 'cancelled' });
  expect(
    await inSource(`SELECT FROM pg_locks WHERE NOT granted AND relation = 'item'::regclass`),
  ).toHaveLength(1);
  await release();
});

test('an edited share is not current until it has run again', async () => {
  const { run, apply, engine } = await fromDatabase(items());
  const currentAsOf = async () => [
    (await overview(engine.db, 'UTC')).shares[0].currentAsOf,
    (await shareViews(engine.db))[0].currentAsOf,
  ];
  const { startedAt } = await run({ table: 'item', condition: 'id=1' });
  expect(await currentAsOf()).toEqual([startedAt, startedAt]);
  await apply({ shares: [{ name: 'item', source: 'source', table: 'item', queue: 'out' }] });
  expect(await currentAsOf()).toEqual([null, null]);
});
