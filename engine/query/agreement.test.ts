import fc from 'fast-check';
import { DateTime } from 'luxon';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { openPostgres } from '@/engine/connectors/sql/postgres';
import { startSandbox } from '@/sandbox';
import { createDatabase, sql } from '@/testing/databases';
import { checkQuery } from './check';
import { matches } from './evaluate';
import { joinBlocks } from './parse';
import { toServiceNow } from './to-servicenow';

// The same records are held in memory, in PostgreSQL and in the sandbox, whose evaluator shares no
// code with ours. The moment is just after a clock change, and on another day in UTC.
const timeZone = 'America/Los_Angeles';
const now = new Date('2025-03-10T03:30:00Z');

const words = [
  'a',
  'A',
  'ab',
  'Ab c',
  'b',
  'é',
  'É',
  '5%',
  '50',
  'a_b',
  'axb',
  "o'k",
  'x\\y',
  '!',
  '[a]',
  'a=b',
];
const midnight = DateTime.fromJSDate(now, { zone: timeZone }).startOf('day');
const moments = [-400, -40, -9, -7, -6, -1, 0, 1, 2, 25].flatMap((days) => [
  midnight.plus({ days }),
  midnight.plus({ days, seconds: -1 }),
  DateTime.fromJSDate(now, { zone: timeZone }).plus({ days }),
]);
const instants = moments.map((moment) => moment.toUTC().toFormat('yyyy-MM-dd HH:mm:ss'));
const days = moments.map((moment) => moment.toISODate());
const ids = Array.from({ length: 80 }, (_, index) => index.toString(16).padStart(32, 'a'));

const columns = {
  title: { sql: 'text', sandbox: 'string', values: words },
  open: { sql: 'boolean', sandbox: 'boolean', values: ['true', 'false'] },
  rank: { sql: 'integer', sandbox: 'integer', values: ['-3', '0', '2', '9', '10', '100'] },
  cost: { sql: 'numeric', sandbox: 'decimal', values: ['-0.5', '0', '0.1', '0.10', '9.99', '10'] },
  opened: { sql: 'timestamptz', sandbox: 'glide_date_time', values: instants },
  due: { sql: 'date', sandbox: 'glide_date', values: days },
  parent: {
    sql: 'text REFERENCES u_item',
    sandbox: { type: 'reference', reference: 'u_item' },
    values: ids,
  },
};

const pick = (values) => fc.constantFrom(...values);
const cells = Object.entries(columns).map(([name, { values }]) => [
  name,
  // The sandbox stores no empty boolean, so only a dot-walk finds one.
  name === 'open'
    ? pick(values)
    : fc.option(pick(name === 'title' ? ['', ...values] : values), { freq: 5 }),
]);
const records = fc
  .sample(fc.record(Object.fromEntries(cells)), { seed: 1, numRuns: ids.length })
  .map((record, index) => ({ ...record, sys_id: ids[index] }));

const periods = pick(
  'Today Yesterday Tomorrow ThisWeek LastWeek NextWeek ThisMonth LastMonth NextMonth ThisQuarter LastYear CurrentHour LastHour Last7Days Last30Days Last3Months Last15Minutes'.split(
    ' ',
  ),
);
const join = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(''));
const helper = join(
  'javascript:gs.',
  fc.oneof(
    join(pick(['beginningOf', 'endOf']), periods, '()'),
    join(
      pick(['minutes', 'hours', 'days', 'months', 'quarters']),
      'Ago',
      pick(['', 'Start', 'End']),
      '(',
      pick([-1, 0, 1, 7]),
      ')',
    ),
    join("dateGenerate('", pick(days), "','", pick(['start', 'end', '20:30:00']), "')"),
  ),
);
const dateTests = [
  join(
    pick(['ON', 'NOTON']),
    periods.map(
      (name) => `${name}@javascript:gs.beginningOf${name}()@javascript:gs.endOf${name}()`,
    ),
  ),
  join(
    'RELATIVE',
    pick(['GT', 'GE', 'LT', 'LE']),
    '@',
    pick(['hour', 'dayofweek', 'month']),
    '@',
    pick(['ago', 'ahead']),
    '@',
    pick([0, 1, 7]),
  ),
];

function termsOn(name, { values }) {
  const isDate = name === 'opened' || name === 'due';
  const value = isDate ? fc.oneof(pick(values), pick(days), helper) : pick(values);
  const tests = [pick(['ISEMPTY', 'ISNOTEMPTY']), join(pick(['=', '!=']), value)];
  if (name !== 'open') {
    tests.push(
      join(pick(['<', '<=', '>', '>=']), value),
      join('BETWEEN', value, '@', value),
      join(pick(['IN', 'NOT IN']), pick(values), ',', pick(values)),
    );
  }
  if (name === 'title')
    tests.push(
      join(pick(['LIKE', 'NOT LIKE', 'STARTSWITH', 'ENDSWITH']), pick([...words, '%', '_', '\\'])),
    );
  if (isDate) tests.push(...dateTests);
  return join(pick(['', '', 'parent.', 'parent.parent.']), name, fc.oneof(...tests));
}

const terms = fc.oneof(...Object.entries(columns).map(([name, column]) => termsOn(name, column)));
const few = (item) => fc.array(item, { minLength: 1, maxLength: 2 });

let sandbox, postgres, table;

beforeAll(async () => {
  const url = await createDatabase();
  const definitions = Object.entries(columns).map(([name, column]) => `${name} ${column.sql}`);
  await sql(url, `CREATE TABLE u_item (sys_id text PRIMARY KEY, ${definitions.join(', ')})`);
  const zoned = records.map((record) => ({
    ...record,
    opened: record.opened && `${record.opened}Z`,
  }));
  await sql(url, 'INSERT INTO u_item SELECT * FROM json_populate_recordset(NULL::u_item, $1)', [
    JSON.stringify(zoned),
  ]);
  // Our SQL must not depend on the server's zone.
  await sql(url, `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET timezone = 'Asia/Tokyo'`);
  postgres = openPostgres({ name: 'items', type: 'postgres', url, maxConcurrency: 1 });
  table = await postgres.source.describe('u_item');

  sandbox = await startSandbox({ incidents: 1, timeZone });
  const fields = Object.entries(columns).map(([name, column]) => [name, column.sandbox]);
  sandbox.data.defineTable({ name: 'u_item', fields: Object.fromEntries(fields) });
  for (const record of records) {
    const values = Object.entries(record).map(([name, value]) => [name, value ?? '']);
    sandbox.data.insert('u_item', Object.fromEntries(values));
  }
  vi.setSystemTime(now);
});

afterAll(async () => {
  vi.useRealTimers();
  await Promise.all([sandbox?.close(), postgres?.close()]);
});

function valueOf(record, field) {
  const [first, ...rest] = field.split('.');
  if (rest.length === 0 || !record) return record?.[first];
  return valueOf(records[ids.indexOf(record[first])], rest.join('.'));
}

async function selections(text) {
  const check = (isInstance) =>
    checkQuery(text, { table, describe: async () => table, isInstance, timeZone, now });
  const [forDatabase, forInstance] = [await check(false), await check(true)];
  const idsOf = (found) => found.map((record) => record.sys_id).sort();
  const inPostgres = [];
  for await (const { batch } of postgres.source.read(
    { table, condition: forDatabase },
    table.columns,
  )) {
    inPostgres.push(...batch.cells('sys_id'));
  }
  return {
    evaluated: idsOf(
      records.filter((record) => matches(forDatabase, (field) => valueOf(record, field))),
    ),
    inPostgres: inPostgres.sort(),
    compiledInSandbox: idsOf(sandbox.data.query('u_item', toServiceNow(forInstance))),
    asWrittenInSandbox: idsOf(sandbox.data.query('u_item', text)),
  };
}

test.each([
  ['single terms', terms, 700],
  ['terms joined by AND, OR and NQ', few(few(few(terms))).map(joinBlocks), 200],
])(
  'evaluation, PostgreSQL and an instance select the same records for %s',
  async (_, queries, numRuns) => {
    let telling = 0;
    await fc.assert(
      fc.asyncProperty(queries, async (text) => {
        const { evaluated, ...others } = await selections(text);
        expect(others).toEqual({
          inPostgres: evaluated,
          compiledInSandbox: evaluated,
          asWrittenInSandbox: evaluated,
        });
        if (evaluated.length > 0 && evaluated.length < records.length) telling++;
      }),
      { seed: 1, numRuns },
    );
    // Agreeing on none or all of the records would prove little.
    expect(telling).toBeGreaterThan(numRuns * 0.7);
  },
);
