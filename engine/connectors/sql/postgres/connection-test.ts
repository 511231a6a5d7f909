import { randomBytes } from 'node:crypto';
import type { Source, TestStep } from '@/engine/connectors/connector';
import { SharelineError } from '@/engine/errors';
import type { Database } from './database';
import { sqlState } from './errors';
import { literal, tableSql } from './names';

type Finding = Omit<TestStep, 'name'>;

const passed = (detail: string): Finding => ({ outcome: 'passed', detail });

function failed(error: unknown): Finding {
  if (!(error instanceof SharelineError)) return { outcome: 'failed', detail: String(error) };
  return { outcome: 'failed', detail: error.message, remedy: error.remedy };
}

async function reach(database: Database): Promise<Finding> {
  try {
    await database.rows('SELECT');
  } catch (error) {
    // A refusal comes from a server that was reached, and is the next step's to report.
    const refused = error instanceof SharelineError && error.code === 'sign_in_refused';
    if (!refused && !sqlState(error)) throw error;
  }
  return passed(`Reached ${database.settings.address}.`);
}

async function signIn(database: Database): Promise<Finding> {
  const [session] = await database.rows<{ account: string; version: string; tls: boolean }>(
    `SELECT current_user AS account, split_part(current_setting('server_version'), ' ', 1) AS version,
      (SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()) AS tls`,
  );
  const security = session?.tls ? 'over TLS' : 'without TLS';
  return passed(`Signed in to PostgreSQL ${session?.version} as ${session?.account}, ${security}.`);
}

async function dictionary(database: Database, source: Source): Promise<Finding> {
  const { schema } = database.settings;
  const query = `SELECT FROM pg_namespace WHERE nspname = ${literal(schema ?? '')}::text`;
  if (schema && (await database.rows(query)).length === 0) {
    throw new SharelineError('invalid_input', `The database has no schema ${schema}.`, {
      remedy: 'Create it, or correct the connection’s schema.',
    });
  }
  return passed(
    `Tables and views that the account may read: ${(await source.listTables()).length}.`,
  );
}

async function read(database: Database, source: Source): Promise<Finding> {
  const [table] = await source.listTables();
  if (!table) {
    return {
      outcome: 'skipped',
      detail: 'There is no table that the account may read.',
      remedy: 'To use this connection as a source, grant the account SELECT on its tables.',
    };
  }
  await database.rows(`SELECT FROM ${tableSql(database.parse(table.name))} LIMIT 1`);
  return passed(`Read from ${table.name}.`);
}

async function write(database: Database): Promise<Finding> {
  const probe = tableSql(database.parse(`shareline_probe_${randomBytes(4).toString('hex')}`));
  const statements = [
    `CREATE TABLE ${probe} (id integer PRIMARY KEY)`,
    `CREATE TEMP TABLE shareline_probe (LIKE ${probe})`,
    `COPY ${probe} FROM STDIN`,
  ];
  try {
    await database.transaction((session) => session.copyIn(statements, Buffer.from('1\n')), {
      rehearsal: true,
    });
    return passed('Created and filled a table, then rolled that back.');
  } catch (error) {
    if (!(error instanceof SharelineError) || error.passing) throw error;
    return {
      outcome: 'warning',
      detail: `The account cannot create tables. ${error.message}`,
      remedy:
        'That is fine for a source. For a target, connect to a primary server and grant the account CREATE on the schema and TEMPORARY on the database.',
    };
  }
}

export async function testConnection(database: Database, source: Source): Promise<TestStep[]> {
  const checks: [TestStep['name'], () => Finding | Promise<Finding>][] = [
    ['reach', () => reach(database)],
    ['sign-in', () => signIn(database)],
    ['dictionary', () => dictionary(database, source)],
    ['read', () => read(database, source)],
    ['deletes', () => ({ outcome: 'skipped', detail: 'Deletes are not read from PostgreSQL.' })],
    ['write', () => write(database)],
  ];
  const steps: TestStep[] = [];
  for (const [name, check] of checks) {
    // A table that cannot be read says nothing about writing.
    if (steps.some((step) => step.outcome === 'failed' && step.name !== 'read')) {
      steps.push({ name, outcome: 'skipped', detail: 'An earlier step failed.' });
    } else {
      steps.push({ name, ...(await Promise.resolve(check()).catch(failed)) });
    }
  }
  return steps;
}
