import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import { openPostgres } from '@/engine/connectors/sql/postgres';
import { everyRecord } from '@/engine/query/condition';
import { readPages, readRows } from './connector-contract';
import { createDatabase, sql } from './databases';

export function connect(url, settings = {}) {
  return openPostgres({ name: 'test', type: 'postgres', url, maxConcurrency: 4, ...settings }, {});
}

/** A database for one test file, with a connector to it and short ways to use both. */
export function usePostgres() {
  const closers = [];
  const database = {
    url: '',
    connector: undefined,
    sql: (text, values) => sql(database.url, text, values),

    open(url = database.url, settings = {}) {
      const connector = connect(url, settings);
      closers.push(() => connector.close());
      return connector;
    },

    /** A client of its own, for holding a transaction open. */
    async client() {
      const client = new pg.Client({ connectionString: database.url });
      await client.connect();
      closers.push(() => client.end());
      return client;
    },

    /** A new account with no rights but `grants`, in which `$role` stands for its name. */
    async account(grants = '') {
      const url = new URL(database.url);
      url.username = `role_${randomBytes(6).toString('hex')}`;
      url.password = randomBytes(12).toString('hex');
      await database.sql(`CREATE ROLE ${url.username} LOGIN PASSWORD '${url.password}';
        ${grants.replaceAll('$role', url.username)}`);
      return database.open(url.href);
    },

    async all(name) {
      return { table: await database.connector.source.describe(name), condition: everyRecord };
    },
    pages: async (name) => readPages(database.connector.source, await database.all(name)),
    rows: async (name) => readRows(database.connector.source, await database.all(name)),
  };
  beforeAll(async () => {
    database.url = await createDatabase();
    database.connector = database.open();
  });
  afterAll(() => Promise.all(closers.map((close) => close())));
  return database;
}
