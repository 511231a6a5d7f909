import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { readableColumns, readBundles } from '@/engine/archive/read-bundles';
import { serviceNowConnectionSchema } from '@/engine/config/connection';
import { Client } from '@/engine/connectors/servicenow/http/client';
import { Kit } from '@/engine/connectors/servicenow/kit/kit';
import { KIT_PROPERTIES } from '@/engine/connectors/servicenow/kit/names';
import { KitPurger } from '@/engine/connectors/servicenow/kit/purger';
import { kitRecords } from '@/engine/connectors/servicenow/kit/records';
import { KitTarget } from '@/engine/connectors/servicenow/kit/target';
import { Records } from '@/engine/connectors/servicenow/records';
import { TableApi } from '@/engine/connectors/servicenow/table-api';
import { Batch } from '@/engine/data/batch';
import { instanceRelations } from '@/engine/plan/related-streams';
import { readPages } from './connector-contract';
import { openInstance } from './servicenow';

/** Puts the kit into a sandbox's data, and gives its role to `sync`. */
export function installKit(data, tables) {
  const records = kitRecords({ tables, instanceName: 'sandbox' });
  for (const { table, sys_id, values } of records) data.insert(table, { sys_id, ...values });
  const [user] = data.query('sys_user', 'user_name=sync');
  const role = records.find(({ table }) => table === 'sys_user_role');
  data.insert('sys_user_has_role', { user: user.sys_id, role: role.sys_id });
}

/** `name` is `enabled`, `tables` or `instance`, or the full name of any other property. */
export function setProperty(data, name, value) {
  const [property] = data.query('sys_properties', `name=${KIT_PROPERTIES[name] ?? name}`);
  data.update('sys_properties', property.sys_id, { value });
}

/** A sandbox with the kit, and the kit's client signed in as `sync`. `tables: null` installs none. */
export async function openKit(tables = ['task', 'task_sla'], options = {}) {
  const instance = await openInstance(options);
  if (tables) installKit(instance.data, tables);
  const config = serviceNowConnectionSchema.parse({
    name: 'kit',
    type: 'servicenow',
    ...instance.signIn,
  });
  const redis = new Redis(process.env.TEST_REDIS_URL);
  const client = new Client(config, { connectionId: crypto.randomUUID(), redis });
  onTestFinished(async () => {
    await client.close();
    redis.disconnect();
  });
  const kit = new Kit(client, new Records(new TableApi(client), 4), 4);
  const purger = new KitPurger(kit);

  async function readAll(selection) {
    const columns = readableColumns(selection.table);
    const pages = await readPages(purger.source, selection, columns);
    return new Batch(
      columns,
      pages.flatMap(({ batch }) => batch.rows),
    );
  }

  /** What an archive of the matches would cover and hold. `kept` names options and dependants. */
  async function archive(table, query, kept = ['journals', 'audit', 'attachments']) {
    const selection = await instance.select(table, query);
    const describe = (name) => purger.source.describe(name);
    const branches = [];
    for (const { option, kind, table, column } of instanceRelations) {
      if (!kept.includes(option)) continue;
      branches.push({
        role: kind,
        table: await describe(table),
        columns: [column],
        parentColumns: ['sys_id'],
      });
    }
    const parents = [selection.table];
    const wanted = new Set(kept);
    for (const parent of parents) {
      for (const { name, ...dependency } of await purger.dependencies(parent)) {
        if (!wanted.delete(name)) continue;
        branches.push({ ...dependency, table: await describe(dependency.table) });
        parents.push(branches.at(-1).table);
      }
    }
    const { bundles } = await readBundles(
      purger.source,
      selection.table,
      branches,
      await readAll(selection),
    );
    return { coverage: { selection, branches }, bundles };
  }

  return { ...instance, kit, purger, target: new KitTarget(kit), readAll, archive };
}
