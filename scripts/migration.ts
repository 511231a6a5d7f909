import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { scratchDataDir } from '@/cli/launcher/claim';
import { startPostgres } from '@/cli/launcher/postgres';
import { Stack } from '@/cli/launcher/stack';
import { readMigrations } from '@/engine/store/migrate';
import { readSchema, type Schema, sqlBetween } from './schema-diff';

function git(...args: string[]): string {
  return execFileSync('git', args, { encoding: 'utf8' }).trim();
}

/** The schema as it was committed together with a migration. */
function schemaAt(migration: string): Schema {
  const commit = git('log', '-1', '--format=%H', '--', `prisma/migrations/${migration}`);
  if (!commit) throw new Error(`Commit ${migration} first, or give no name to rewrite it.`);
  return git('ls-tree', '--name-only', commit, 'prisma/schema/')
    .split('\n')
    .map((path) => ({ path, content: git('show', `${commit}:${path}`) }));
}

// `npm run migration NAME` adds a migration. With no name it rewrites the newest one.
const title = process.argv[2];
const earlier = readMigrations().map(({ name }) => name);
const name = title ? `${String(earlier.length + 1).padStart(4, '0')}_${title}` : earlier.pop();
const previous = earlier.at(-1);
const from = previous ? schemaAt(previous) : undefined;
const stack = new Stack();
const sql = await scratchDataDir(stack)
  .then((dataDir) => startPostgres(stack, dataDir))
  .then((serverUrl) => sqlBetween(from, readSchema(), serverUrl))
  .finally(() => stack.stop());

if (sql) {
  mkdirSync(`prisma/migrations/${name}`, { recursive: true });
  writeFileSync(`prisma/migrations/${name}/migration.sql`, sql);
  console.log(`Wrote prisma/migrations/${name}/migration.sql. Commit it with the schema.`);
} else {
  console.log('The schema has no change to migrate.');
}
