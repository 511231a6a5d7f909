import { expect, test } from 'vitest';
import { readSchema, sqlBetween } from '@/scripts/schema-diff';
import { createDatabase, sql } from '@/testing/databases';
import { migrate, readMigrations } from './migrate';

const first = { name: '0001_first', sql: 'CREATE TABLE first (id int)' };
const second = { name: '0002_second', sql: 'CREATE TABLE second (id int)' };

async function structureOf(url) {
  const rows = await sql(
    url,
    `SELECT concat_ws(' ', table_name, column_name, udt_name, character_maximum_length,
                      datetime_precision, is_nullable, column_default) AS part
       FROM information_schema.columns WHERE table_schema = 'public'
     UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
     UNION SELECT conname || ' ' || pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'
     UNION SELECT enumtypid::regtype || ' ' || enumlabel FROM pg_enum
     ORDER BY 1`,
  );
  return rows.map(({ part }) => part).filter((part) => !part.includes('_prisma_migrations'));
}

test('the migrations build exactly what prisma/schema describes', async () => {
  const [migrated, described] = [await createDatabase(), await createDatabase()];
  await migrate(migrated);
  await sql(described, await sqlBetween(undefined, readSchema(), described));

  const expected = await structureOf(described);
  expect(expected).toContain('Share name text NO');
  expect(await structureOf(migrated), 'Run: npm run migration NAME').toEqual(expected);
});

test('processes that start at once apply each migration once', async () => {
  const url = await createDatabase();
  const applied = await Promise.all([1, 2, 3, 4].map(() => migrate(url)));
  expect(applied.flat()).toEqual(readMigrations().map(({ name }) => name));
});

test('an upgrade applies only what is new', async () => {
  const url = await createDatabase();
  await migrate(url, [first]);
  expect(await migrate(url, [first, second])).toEqual([second.name]);
});

test('a migration that fails leaves nothing behind', async () => {
  const url = await createDatabase();
  const broken = { ...second, sql: `${second.sql}; SELECT 1 / 0` };
  await expect(migrate(url, [first, broken])).rejects.toThrow('division by zero');
  expect(await migrate(url, [first, second])).toEqual([first.name, second.name]);
});

test.each([
  ['an older version', [first]],
  ['a version with other SQL under the same name', [first, { ...second, sql: 'SELECT 1' }]],
])('%s refuses the database', async (_, migrations) => {
  const url = await createDatabase();
  await migrate(url, [first, second]);
  await expect(migrate(url, migrations)).rejects.toThrow('holds a migration, 0002_second,');
});
