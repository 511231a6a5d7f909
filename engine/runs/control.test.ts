import { expect, test } from 'vitest';
import { contentOf, eventually, fromDatabase, holdOpen } from '@/testing/runs';
import { readFailures } from './history';

const items = (count) => `
  CREATE TABLE item (id int PRIMARY KEY, note text);
  INSERT INTO item SELECT n, repeat(md5(n::text), 8) FROM generate_series(1, ${count}) n`;

/** A run of many pages, whose write of the middle row waits until `release` is called. */
async function stalledRun() {
  const runner = await fromDatabase(items(60_000));
  await runner.inWarehouse(`
    CREATE TABLE item (id int PRIMARY KEY, note text);
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
    CREATE TRIGGER stall BEFORE INSERT ON item FOR EACH ROW WHEN (NEW.id = 1) EXECUTE FUNCTION stall()`);
  const release = await holdOpen(runner.warehouse, 'SELECT pg_advisory_xact_lock(1)');
  const id = await runner.start({ table: 'item' });
  const waiting = `SELECT FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()`;
  await eventually(() => runner.inWarehouse(waiting)).toHaveLength(1);
  const busyTasks = () => runner.engine.db.runTask.count({ where: { leased: true } });
  return { ...runner, id, release, busyTasks };
}

test('a paused run stops reading, and resumes where it was', async () => {
  const { id, release, control, look, finished, busyTasks, sourceUrl, warehouse } =
    await stalledRun();
  await control(id, 'pause');
  await release();
  await eventually(busyTasks).toBe(0);
  const paused = await look(id);
  expect(paused.status).toBe('paused');
  expect(paused.read).toBeLessThan(60_000);

  await control(id, 'resume');
  expect(await finished(id)).toMatchObject({ status: 'completed', read: 60_000, written: 60_000 });
  expect(await contentOf(warehouse, 'item')).toEqual(await contentOf(sourceUrl, 'item'));
});

test('a cancelled run ends only once its last write has, and counts what it wrote', async () => {
  const { id, release, control, look, finished, warehouse } = await stalledRun();
  await control(id, 'cancel');
  expect(await look(id)).toMatchObject({ stopping: true, finished: false });
  await release();
  const { status, written } = await finished(id);
  expect(status).toBe('cancelled');
  expect(written).toBeLessThan(60_000);
  expect((await contentOf(warehouse, 'item')).count).toBe(written);
  await expect(control(id, 'resume')).rejects.toThrow(
    `Run ${id} is cancelled, so it cannot be resumed.`,
  );
});

test('a run waits for another that writes to the same table', async () => {
  const { id, release, start, look, finished } = await stalledRun();
  const second = await start({ name: 'again', table: 'item' });
  await eventually(async () => (await look(second)).waitingFor).toContain(`run ${id}`);
  await release();
  expect(await finished(second)).toMatchObject({ status: 'completed', unchanged: 60_000 });
});

test('a run does not resume into a table that was emptied meanwhile', async () => {
  const { id, release, control, finished, busyTasks, inWarehouse } = await stalledRun();
  await control(id, 'pause');
  await release();
  await eventually(busyTasks).toBe(0);
  await inWarehouse('TRUNCATE item');
  await control(id, 'resume');
  expect(await finished(id)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('Rows were deleted'),
  });
});

test('with no worker, requests share one queued run, which can be cancelled', async () => {
  const { start, control, look } = await fromDatabase(items(1), { worker: false });
  const id = await start({ table: 'item' });
  expect(await start({ table: 'item' })).toBe(id);
  await control(id, 'cancel');
  expect(await look(id)).toMatchObject({ status: 'cancelled' });
});

test('bad records fail alone, and a retry reads them afresh', async () => {
  const { run, engine, control, finished, inSource, inWarehouse } = await fromDatabase(items(50));
  await inWarehouse(
    `CREATE TABLE item (id int PRIMARY KEY, note text CONSTRAINT polite CHECK (note <> 'rude'))`,
  );
  await inSource(`UPDATE item SET note = 'rude' WHERE id IN (3, 40)`);
  const first = await run({ table: 'item' });
  expect(first).toMatchObject({ status: 'incomplete', read: 50, written: 48, failed: 2 });
  expect(await readFailures(engine.db, first.id)).toMatchObject([
    { count: 2, keys: [['3'], ['40']], cause: expect.stringContaining('polite') },
  ]);

  for (const [fixed, status, failed] of [
    [3, 'incomplete', 1],
    [40, 'completed', 0],
  ]) {
    await inSource(`UPDATE item SET note = 'kind' WHERE id = ${fixed}`);
    await control(first.id, 'retry');
    expect(await finished(first.id)).toMatchObject({
      status,
      failed,
      read: 50,
      written: 50 - failed,
    });
  }
});

test('a run that failed at its start names the cause, and resumes once that is fixed', async () => {
  const { start, engine, control, finished, inSource, spawnWorker } = await fromDatabase(items(5), {
    worker: false,
  });
  const id = await start({ table: 'item' });
  await inSource('ALTER TABLE item RENAME TO gone');
  spawnWorker();
  expect(await finished(id)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('item'),
  });
  await inSource('ALTER TABLE gone RENAME TO item');
  await control(id, 'resume');
  expect(await finished(id)).toMatchObject({ status: 'completed', written: 5, error: null });
  expect(await engine.db.auditEntry.count({ where: { action: 'run.resumed' } })).toBe(1);
});

test('a task that keeps killing its worker fails its run', async () => {
  const { start, engine, finished, spawnWorker } = await fromDatabase(items(5), { worker: false });
  const id = await start({ table: 'item' });
  await engine.db.runTask.updateMany({ data: { leased: true, lapses: 7 } });
  spawnWorker();
  expect(await finished(id)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('died 8 times'),
  });
});

test('a run does not resume into a table that has lost a column meanwhile', async () => {
  const { id, release, control, finished, busyTasks, inWarehouse } = await stalledRun();
  await control(id, 'pause');
  await release();
  await eventually(busyTasks).toBe(0);
  await inWarehouse('ALTER TABLE item DROP note');
  await control(id, 'resume');
  expect(await finished(id)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('note was dropped'),
  });
});
