import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { Prisma } from '@/engine/store/generated/client';
import { seedArchiveHistory } from '@/testing/archive-history';
import { withArchives } from '@/testing/archives';
import { fromDatabase } from '@/testing/runs';
import { dashboard } from './dashboard';
import { recentQuery } from './recent';
import { spansBy } from './spans';
import { totalsQuery } from './totals';

const schema = `CREATE TABLE invoice (id int PRIMARY KEY);
  INSERT INTO invoice SELECT generate_series(1, 100)`;
const filled = ({ breakdown }) =>
  Object.fromEntries(breakdown.filter(({ sent }) => sent).map(({ label, sent }) => [label, sent]));

test('the figures are those of archive runs, and a retried run counts once', async () => {
  const runner = withArchives(await fromDatabase(schema));
  const { archive, restore, engine } = runner;
  const lifetime = async () => {
    const { breakdown } = await dashboard(engine.db, { timeZone: 'UTC', by: 'lifetime' });
    return breakdown.at(-1);
  };
  await runner.run({ table: 'invoice' });
  expect(await lifetime()).toMatchObject({ sent: 0 });

  const settings = { table: 'invoice', condition: 'id<=10' };
  await archive({ ...settings, confirm: true });
  await archive({ ...settings, condition: 'id<=30', purge: true });
  expect(await restore()).toMatchObject({ written: 30 });
  expect(await lifetime()).toMatchObject({ sent: 40, verified: 40, purged: 30, failed: 0 });

  await runner.inWarehouse(
    `CREATE FUNCTION swallow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
     CREATE TRIGGER swallow BEFORE INSERT ON shareline_archive_version
       FOR EACH ROW EXECUTE FUNCTION swallow()`,
  );
  const { id } = await archive({ ...settings, condition: 'id=40' });
  expect(await lifetime()).toMatchObject({ sent: 41, verified: 40, failed: 1 });
  await runner.inWarehouse('DROP FUNCTION swallow CASCADE');
  await runner.control(id, 'retry');
  await runner.finished(id);
  expect(await lifetime()).toMatchObject({ sent: 41, verified: 41, purged: 30, failed: 0 });
});

test("days are the viewer's, and the calendar moves neither today nor this month", async () => {
  const { archive, engine } = withArchives(await fromDatabase(schema));
  // In Kolkata: the last moment of 2025, midnight as February begins, and twice on 10 February.
  const ends = [
    [1, '2025-12-31T18:29:59.999Z'],
    [2, '2026-01-31T18:30Z'],
    [12, '2026-02-09T19:00Z'],
    [30, '2026-02-10T04:31Z'],
  ];
  for (const [records, at] of ends) {
    const { id } = await archive({ table: 'invoice', condition: `id<=${records}` });
    await engine.db.archiveTotal.update({ where: { runId: id }, data: { at: new Date(at) } });
  }
  const now = new Date('2026-02-10T05:00Z');
  const ask = (query) =>
    dashboard(engine.db, { timeZone: 'Asia/Kolkata', by: 'hour', ...query }, now);
  const present = { today: { sent: 42 }, month: { sent: 44 }, firstYear: 2025 };

  const today = await ask();
  expect(today).toMatchObject({ ...present, chosen: { sent: 42, hours: 10.5, perHour: 4 } });
  expect(filled(today)).toEqual({ '00:00': 12, '10:00': 30 });
  expect(await ask({ date: '2025-12-31' })).toMatchObject({
    ...present,
    chosen: { sent: 1, hours: 24, perHour: 1 / 24 },
  });
  expect(filled(await ask({ by: 'day' }))).toEqual({ '1 Feb': 2, '10 Feb': 42 });
  expect(filled(await ask({ by: 'month' }))).toEqual({ 'Feb 2026': 44 });
  expect(filled(await ask({ by: 'lifetime' }))).toEqual({ 2025: 1, 2026: 44 });
  expect(await ask({ timeZone: 'UTC' })).toMatchObject({
    today: { sent: 30 },
    month: { sent: 42 },
  });
});

test('over 100,000 runs it shows the 50 latest archives, and reads runs only by index', async () => {
  const { engine, environment } = await fromDatabase(schema, { worker: false });
  await seedArchiveHistory(environment.DATABASE_URL, 100_000);
  const { recent, breakdown } = await dashboard(engine.db, { timeZone: 'UTC', by: 'lifetime' });
  expect(breakdown.reduce((sum, { sent }) => sum + sent, 0)).toBe(1_000_000);
  expect(recent.map(({ name }) => name)).toEqual(
    Array.from({ length: 50 }, (_, index) => `Archive ${199 - index}`),
  );
  expect(recent[0].latestRun.id).toBe(100_000);

  const planOf = async (query) =>
    (await engine.db.$queryRaw(Prisma.sql`EXPLAIN ${query}`))
      .map((line) => line['QUERY PLAN'])
      .join('\n');
  expect(await planOf(recentQuery)).toContain('Index Scan Backward using "Run_shareId_id_idx"');
  const today = DateTime.utc();
  for (const by of ['hour', 'day', 'month', 'lifetime']) {
    const spans = spansBy(by, today, 'UTC', [today.minus({ years: 3 }), today]);
    expect(await planOf(totalsQuery(spans))).toContain('Index Only Scan using "ArchiveTotal_at');
  }
}, 120_000);
