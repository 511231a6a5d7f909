import { once } from 'node:events';
import { createServer } from 'node:http';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { serviceNowConnectionSchema } from '@/engine/config/connection';
import { openServiceNow } from '@/engine/connectors/servicenow';
import { everyRecord } from '@/engine/query/condition';
import { checkQuery } from '@/engine/query/check';
import { startSandbox } from '@/sandbox';
import { readPages } from './connector-contract';

/** A connector that is closed with the test. Connectors with one `connectionId` share limits. */
export function connect(settings, connectionId = crypto.randomUUID()) {
  const config = serviceNowConnectionSchema.parse({
    name: 'test',
    type: 'servicenow',
    ...settings,
  });
  const redis = new Redis(process.env.TEST_REDIS_URL);
  const connector = openServiceNow(config, { connectionId, redis });
  onTestFinished(async () => {
    await connector.close();
    redis.disconnect();
  });
  return connector;
}

/** A sandbox for one test, a connector signed in to it as `sync`, and the requests that it gets. */
export async function openInstance(options = {}, settings = {}) {
  const sandbox = await startSandbox({ incidents: 30, ...options });
  onTestFinished(() => sandbox.close());
  const requests = [];
  sandbox.onRequest((request) => void requests.push(request));
  const signIn = { url: sandbox.url, ...sandbox.credentials.sync };
  const connector = connect({ ...signIn, ...settings });
  const { source } = connector;

  /** The records of a table that match an encoded query. */
  async function select(name, query = '') {
    const table = await source.describe(name);
    const describe = (other) => source.describe(other);
    const context = { table, describe, isInstance: true, timeZone: 'UTC', now: new Date() };
    return { table, condition: query ? await checkQuery(query, context) : everyRecord };
  }

  /** Reads to the end. `fields` are names or columns, and default to the key. */
  async function read(selection, { fields = selection.table.key, ...options } = {}) {
    const columns = fields.map(
      (field) => selection.table.columns.find(({ name }) => name === field) ?? field,
    );
    const pages = await readPages(source, selection, columns, options);
    const rows = pages.flatMap(({ batch }) => batch.rows);
    const hidden = pages.reduce((sum, page) => sum + page.hidden, 0);
    return { pages, rows, ids: rows.map(([id]) => id), hidden };
  }

  /** The truth: the keys that `sync` may read, in order. */
  const readable = (table, query = '') =>
    sandbox.data.query(table, query, { as: 'sync', fields: [] }).map(({ sys_id }) => sys_id);

  return {
    sandbox,
    data: sandbox.data,
    connector,
    source,
    signIn,
    requests,
    select,
    read,
    readable,
  };
}

/** The names of the columns that a share copies by default, the key first. */
export function copiedFields({ columns }) {
  return columns.filter(({ withheld }) => !withheld).map(({ name }) => name);
}

/** Serves on a free loopback port until the test ends, and resolves with the address. */
export async function listen(handler, server = createServer()) {
  await once(server.on('request', handler).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
