import { once } from 'node:events';
import { expect, test } from 'vitest';
import { faultNames } from '@/sandbox';
import { eventually, fromInstance } from '@/testing/runs';

const compared = ['sys_id', 'number', 'short_description', 'description', 'caller_id'];

async function expectExactCopy({ data, inWarehouse }) {
  const byId = (records) =>
    new Map(
      records.map((record) => [
        record.sys_id,
        compared.map((field) => record[field] ?? '').join('|'),
      ]),
    );
  const source = byId(data.query('incident', '', { as: 'sync', fields: compared }));
  const copy = byId(await inWarehouse(`SELECT ${compared.join()} FROM incident`));
  expect([...source].filter(([id, values]) => copy.get(id) !== values)).toEqual([]);
  expect(copy.size).toBe(source.size);
  return source.size;
}

test(
  '100,000 incidents survive every fault, a killed worker and a wiped Redis',
  { timeout: 600_000 },
  async () => {
    const runner = await fromInstance(
      { incidents: 100_000, faults: 'all' },
      { worker: false, account: 'oauth', settings: { auth: 'oauth-refresh-token' } },
    );
    const { engine, sandbox, start, look, spawnWorker } = runner;
    const doomed = spawnWorker();
    const id = await start({ table: 'incident' });
    await eventually(async () => (await look(id)).read).toBeGreaterThan(30_000);
    doomed.kill('SIGKILL');
    await once(doomed, 'exit');
    expect((await look(id)).finished).toBe(false);
    spawnWorker();
    await eventually(async () => (await look(id)).read).toBeGreaterThan(60_000);
    await engine.redis.flushdb();

    const run = await runner.finished(id);
    const readable = await expectExactCopy(runner);
    expect(readable).toBeLessThan(99_000);
    expect(run).toMatchObject({
      status: 'incomplete',
      read: readable,
      hidden: 100_000 - readable,
      failed: 0,
    });
    expect(run.written + run.unchanged).toBe(readable);
    const fired = sandbox.stats().faults;
    expect(faultNames.filter((name) => !name.endsWith('Download') && !fired[name])).toEqual([]);
  },
);

test(
  'a worker frozen past its lease neither recounts nor overwrites when it wakes',
  { timeout: 180_000 },
  async () => {
    const runner = await fromInstance({ incidents: 300 }, { worker: false });
    const { sandbox, data, start, finished, look, spawnWorker } = runner;
    const sleeper = spawnWorker();
    const unhook = sandbox.onRequest(({ path, params }) => {
      if (!path.endsWith('/table/incident') || !String(params).includes('description')) return;
      sleeper.kill('SIGSTOP');
      sandbox.resetStats();
      unhook();
    });
    const id = await start({ table: 'incident', fields: compared });
    // The page that it will wake up to has been served.
    await eventually(() => (sleeper.killed ? sandbox.stats().rows : 0)).toBeGreaterThan(0);
    data.update('incident', runner.readable('incident')[0], { description: 'newer' });
    spawnWorker();
    const run = await finished(id);

    sleeper.kill('SIGCONT');
    sleeper.kill('SIGTERM');
    await once(sleeper, 'exit');
    expect(await look(id)).toEqual(run);
    expect(run).toMatchObject({ status: 'completed', read: 300 });
    await expectExactCopy(runner);
  },
);
