import { afterAll, beforeAll, expect, test } from 'vitest';
import { openPostgres } from '@/engine/connectors/sql/postgres';
import { createDatabase, sql } from '@/testing/databases';
import { checkQuery } from './check';
import { matches } from './evaluate';

// The column types that an instance lacks, so the agreement test cannot cover them.

const uuid = '0b8f6f0e-7c1d-4e0a-9d5b-3a1f2c4d5e6f';
let postgres;

beforeAll(async () => {
  const url = await createDatabase();
  await sql(
    url,
    `CREATE TYPE mood AS ENUM ('Sad', 'Glad');
     CREATE TABLE "Item" ("ItemId" smallint PRIMARY KEY, big bigint, price numeric(4, 2), ratio real,
       ref uuid, mood mood, code varchar(2), tags jsonb, host inet, at time, noted timestamp,
       stamped timestamptz, file bytea, "odd ""name""" text);
     INSERT INTO "Item" VALUES
       (1, 9007199254740993, 1.25, 0.1, '${uuid}', 'Glad', 'ÄB', '["red"]', '10.0.0.1', '08:00:00.5',
        '2025-01-31 23:59:59.5', '2025-01-31 23:59:59.5Z', '\\x00', $$'; DROP TABLE "Item"; --$$),
       (2, 9007199254740992, 1.26, 'NaN', NULL, 'Sad', 'c', '{}', NULL, '08:00',
        '2025-02-01', 'infinity', NULL, '')`,
  );
  postgres = openPostgres({ name: 'items', type: 'postgres', url, maxConcurrency: 1 });
});

afterAll(() => postgres.close());

test.each([
  ['ItemId<99999999999999999999999', '1,2'],
  ['ItemIdIN2,70000', '2'],
  ['big=9007199254740993', '1'],
  ['price>1.255', '2'],
  ['price<1000', '1,2'],
  ['ratio=0.1', '1'],
  ['ratio>5', '2'],

  [`ref=${uuid.toUpperCase()}`, '1'],
  ['refSTARTSWITH0B8', '1'],
  ['mood=glad', '1'],
  ['mood=unheard of', ''],
  ['mood>Happy', '2'],
  ['code=äb', '1'],
  ['code=äbc', ''],
  ['tagsLIKEred', '1'],
  ['hostSTARTSWITH10.', '1'],
  ['at>08:00', '1'],
  ['notedON2025-01-31', '1'],
  ['stampedON2025-01-31', '1'],
  ['stamped>2025-02-01', '2'],
  ['fileISEMPTY', '2'],
  [`odd "name"STARTSWITH'; DROP`, '1'],
  ['odd "name"ISEMPTY', '2'],
])('%s selects rows [%s] in PostgreSQL and in memory', async (text, expected) => {
  const { source } = postgres;
  const table = await source.describe('Item');
  const context = {
    table,
    describe: source.describe,
    isInstance: false,
    timeZone: 'UTC',
    now: new Date(),
  };
  const read = async (query) => {
    const rows = [];
    const condition = await checkQuery(query, context);
    for await (const { batch } of source.read({ table, condition }, table.columns))
      rows.push(...batch.rows);
    return rows;
  };
  const condition = await checkQuery(text, context);
  const evaluated = (await read('')).filter((row) =>
    matches(condition, (field) => row[table.columns.findIndex(({ name }) => name === field)]),
  );
  const idsOf = (rows) => rows.map(([id]) => id).join();
  expect([idsOf(await read(text)), idsOf(evaluated)]).toEqual([expected, expected]);
});
