import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { Batch } from '@/engine/data/batch';
import { outcome } from '@/testing/connector-contract';
import { usePostgres } from '@/testing/postgres';

const from = usePostgres();
const to = usePostgres();

const text = fc.string({ unit: 'binary', maxLength: 120 }).map((s) => s.replaceAll('\0', ''));
const bits = (size) => fc.bigInt(-(2n ** (size - 1n)), 2n ** (size - 1n) - 1n).map(String);
const iso = fc
  .date({ min: new Date('0001-01-02'), max: new Date('9999-12-30'), noInvalidDate: true })
  .map((date) => date.toISOString().replace('Z', '123Z'));

/** For each type, its awkward values, and then a source of arbitrary ones. */
const types = {
  text: [['', '\\N', '\\.', 'a\tb\r\n\\', '\b\f\v\x01', '😀 ', 'x'.repeat(70_000)], text],
  'varchar(5)': [['', 'ab   ']],
  'char(4)': [['a', '']],
  boolean: [['true', 'false']],
  smallint: [['-32768'], bits(16n)],
  bigint: [['9223372036854775807'], bits(64n)],
  numeric: [['NaN', 'Infinity', '1.00', '1e-300'], bits(300n).map((n) => `${n}.0010`)],
  'numeric(12,4)': [['1.5']],
  real: [['NaN', '-0', '0.1'], fc.float().map(String)],
  float8: [['-Infinity', '5e-324'], fc.double().map(String)],
  money: [['-92233720368547758.08', '1234.56']],
  timestamptz: [['infinity', '0044-03-15 12:00:00+00 BC', '294276-01-01 00:00:00+00'], iso],
  timestamp: [['-infinity', '2025-03-30 02:30:00'], iso],
  date: [['infinity', '4713-01-01 BC'], iso],
  time: [['24:00:00', '00:00:00.000001']],
  timetz: [['12:00:00+05:45']],
  interval: [['-1 year 2 mons -3 days 04:05:06.789', '-1 day -01:00:00', '30 days', '720:00:00']],
  'interval day to second(3)': [['1 day 00:00:00.123']],
  bytea: [['\\x'], fc.uint8Array().map((bytes) => `\\x${Buffer.from(bytes).toString('hex')}`)],
  uuid: [[], fc.uuid()],
  json: [['{"a": 1,  "a": 1.00}', 'null', '"\\u0000"'], text.map((s) => JSON.stringify([s]))],
  jsonb: [['{"n": 1.10}', '12345678901234567890123']],
  xml: [['a<b/>c']],
  'text[]': [['{}', '{NULL,"NULL","","a\\"b\\\\"}'], fc.array(text)],
  'integer[]': [['[0:1]={1,2}', '{{1,2},{3,NULL}}']],
  'timestamptz[]': [['{"2025-01-01 00:00:00+00"}']],
  tstzrange: [['empty', '[2025-01-01 00:00:00+02,infinity)']],
  int4multirange: [['{[1,3),[5,9)}']],
  inet: [['::1', '10.0.0.1/8']],
  'bit(3)': [['101']],
  varbit: [['', '10']],
  point: [['(0.1,1e-30)']],
  tsvector: [["'a':1 'it''s':2"]],
  mood: [['so so']],
  'mood[]': [['{"so so",glad}']],
  price: [['1.5']],
  pair: [['(1,"a b")']],
};
const rowCount = 40;
const names = Object.keys(types);

const content = (database, table) =>
  database.sql(`SET TimeZone = UTC; SET DateStyle = ISO; SET IntervalStyle = postgres;
    SET extra_float_digits = 3; SET bytea_output = hex;
    SELECT t::text FROM ${table} t ORDER BY id`);

beforeAll(async () => {
  await from.sql(`CREATE TYPE mood AS ENUM ('so so', 'glad'); CREATE TYPE pair AS (n int, s text);
    CREATE DOMAIN amount AS numeric(8,3); CREATE DOMAIN price AS amount CHECK (VALUE > 0);
    CREATE TABLE every (id int PRIMARY KEY, ${names.map((type) => `"${type}" ${type}`).join()})`);
  const columns = Object.values(types).map(([awkward, arbitrary]) => [
    null,
    ...awkward,
    ...(arbitrary ? fc.sample(arbitrary, { seed: 7, numRuns: rowCount }) : []),
  ]);
  const client = await from.client();
  const insert = `INSERT INTO every VALUES ($1, ${names.map((_, i) => `$${i + 2}`).join()})`;
  for (let id = 0; id < rowCount; id++) {
    await client.query(insert, [id, ...columns.map((values) => values[id % values.length])]);
  }

  // Defaults under which careless text would change on the way.
  const setDefaults = (database, settings) =>
    database.sql(
      settings
        .map((s) => `ALTER DATABASE ${new URL(database.url).pathname.slice(1)} SET ${s}`)
        .join(';'),
    );
  await setDefaults(from, [
    "TimeZone = 'Asia/Kathmandu'",
    "DateStyle = 'SQL, DMY'",
    'IntervalStyle = sql_standard',
    'extra_float_digits = -5',
    'bytea_output = escape',
    'standard_conforming_strings = off',
    'client_encoding = LATIN1',
  ]);
  await setDefaults(to, ["TimeZone = 'America/Lima'", 'array_nulls = off', 'xmloption = document']);
});

describe('values of every type', () => {
  const unreadable = (batch) =>
    new Batch(batch.columns, { ...batch.encoded, decode: () => expect.unreachable() });
  const withBadRow = (batch) =>
    new Batch(batch.columns, [...batch.rows, ['x', ...batch.rows[0].slice(1)]]);

  it.each([
    ['undecoded', unreadable, []],
    ['decoded', (batch) => new Batch(batch.columns, batch.rows), []],
    ['isolated', withBadRow, [{ key: ['x'], cause: expect.stringContaining('Column id') }]],
  ])('arrive exactly when %s', async (name, convey, failed) => {
    const shape = { ...(await from.all('every')).table, name };
    const [{ batch }] = await from.pages('every');
    const { target } = to.connector;
    await target.prepare(shape);
    expect(await target.write(shape, convey(batch))).toEqual(
      outcome({ written: rowCount, failed }),
    );
    expect(await content(to, name)).toEqual(await content(from, 'every'));
    expect(await target.prepare(shape)).toEqual([]);
    expect(await target.write(shape, convey(batch))).toEqual(
      outcome({ unchanged: rowCount, failed }),
    );
  });

  it('keep their types, or get an exact stand-in', async () => {
    const { table } = await from.all('every');
    await to.connector.target.prepare({ ...table, name: 'typed' });
    const typesOf = ({ columns }) =>
      Object.fromEntries(columns.map((c) => [c.name, c.native.type]));
    expect(typesOf((await to.all('typed')).table)).toEqual({
      ...typesOf(table),
      mood: 'text',
      'mood[]': 'text[]',
      price: 'numeric(8,3)',
      pair: 'text',
    });
  });

  it('are canonical text when decoded, and in a text column', async () => {
    await from.sql(`CREATE TABLE flags (id int PRIMARY KEY, up boolean, at timestamptz);
      INSERT INTO flags VALUES (1, true, '2025-01-31 10:00:00.5+02')`);
    await to.sql('CREATE TABLE flags (id int PRIMARY KEY, up text, at text)');
    const [{ batch }] = await from.pages('flags');
    await to.connector.target.write((await from.all('flags')).table, batch);
    expect(batch.rows).toEqual([['1', 'true', '2025-01-31 08:00:00.5']]);
    expect(await to.rows('flags')).toEqual(batch.rows);
  });
});
