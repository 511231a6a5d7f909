import { createHash, randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { displayName } from './display';
import type { Instance } from './instance';
import { moneyColumns, storedIn } from './money';
import { referrersOf } from './referrers';
import { currentUser, isJournal, isMoney, type Values } from './schema';
import type { Row, Table } from './table';

export interface WriteOptions {
  /** The name in the stamps and history. */
  user?: string;
  /** Like a script that switches off workflow and system fields: no stamps, no history. */
  silent?: boolean;
  /** Each of the two on its own. */
  stamped?: boolean;
  audited?: boolean;
}

export interface Upload {
  name: string;
  content: Buffer | string;
  contentType?: string;
}

/** A duplicate key, or a delete that a reference restricts. */
export class RefusedWrite extends Error {}

const baseOf = (table: Table) => table.lineage.at(-1) ?? table;

/** Journal fields store nothing in the record itself. */
function columnsOf(table: Table, values: Values): Values {
  const columns: Values = {};
  for (const [name, value] of Object.entries(values)) {
    const field = table.fields.get(name);
    if (!field || isJournal(field)) continue;
    Object.assign(columns, isMoney(field) ? moneyColumns(name, value) : { [name]: value });
  }
  return columns;
}

/** System columns among the values are kept, so that a test can stage any history. */
export function insertRow(
  instance: Instance,
  table: Table,
  values: Values,
  { user = 'system', silent, stamped = !silent, audited = !silent }: WriteOptions = {},
): Row {
  const id = values.sys_id || randomBytes(16).toString('hex');
  if (baseOf(table).find(id)) {
    throw new RefusedWrite(`Error during insert of ${table.name} (${id})`);
  }
  const now = instance.now();
  const stamps = {
    sys_created_on: now,
    sys_created_by: user,
    sys_updated_on: now,
    sys_updated_by: user,
    sys_mod_count: '0',
  };
  const row = table.add(
    columnsOf(table, {
      ...defaults(instance, table, values, user),
      ...(stamped && stamps),
      ...values,
      sys_id: id,
      sys_class_name: table.name,
    }),
  );
  instance.onWrite?.(row, false);
  if (audited) writeJournals(instance, row, values, user);
  return row;
}

function defaults(instance: Instance, table: Table, given: Values, user: string): Values {
  const values: Values = {};
  const userId = instance.table('sys_user').lookUp('user_name', user)[0]?.id ?? '';
  for (const { name, default: value } of table.fields.values()) {
    if (value) values[name] = value === currentUser ? userId : value;
  }
  const { numberPrefix } = table.spec;
  if (numberPrefix && !given.number) {
    const counters = instance.table('sys_number_counter');
    const counter =
      counters.lookUp('table', table.name)[0] ??
      insertRow(instance, counters, { table: table.name, number: '10000' });
    const number = String(Number(counter.get('number')) + 1);
    updateRow(instance, counter, { number });
    values.number = numberPrefix + number.padStart(7, '0');
  }
  return values;
}

/** A write that changes nothing leaves the stamps alone. */
export function updateRow(
  instance: Instance,
  row: Row,
  values: Values,
  { user = 'system', silent, stamped = !silent, audited = !silent }: WriteOptions = {},
): void {
  const { table } = row;
  const given = columnsOf(table, values);
  delete given.sys_id;
  const changed = Object.keys(given).filter((name) => given[name] !== storedIn(row, name));
  const journalled = audited && writeJournals(instance, row, values, user);
  if (changed.length === 0 && !journalled) return;

  const before = row.values(changed.filter((name) => table.fields.has(name)));
  const stamps = {
    sys_updated_on: instance.now(),
    sys_updated_by: user,
    sys_mod_count: String(Number(row.get('sys_mod_count')) + 1),
  };
  table.change(row, { ...(stamped && columnsOf(table, stamps)), ...given });
  instance.onWrite?.(row, false);
  if (!audited || !table.lineage.some(({ spec }) => spec.audited)) return;
  for (const [name, old] of Object.entries(before)) {
    if (!name.startsWith('sys_')) writeAudit(instance, row, [name, old, row.get(name)], user);
  }
  for (const [name, entry] of journalEntries(table, values)) {
    writeAudit(instance, row, [name, 'JOURNAL FIELD ADDITION', entry], user);
  }
}

/** Journal and audit rows stay behind. Attachments go, and other rows obey their cascade rule. */
export function deleteRow(instance: Instance, row: Row, options: WriteOptions = {}): void {
  const { user = 'system', silent, audited = !silent } = options;
  const { table, id } = row;
  const referrers = referrersOf(instance, row);
  const holder = referrers.find(({ field }) => field.cascade === 'restrict');
  if (holder) {
    throw new RefusedWrite(`Delete not allowed because of a reference in ${holder.row.table.name}`);
  }
  table.remove(row);
  instance.files.delete(id);
  instance.onWrite?.(row, true);
  for (const { row: other, field } of referrers) {
    if (!other.table.find(other.id)) continue;
    // A cascade ignores that a script switched off the workflow.
    if (field.cascade === 'delete') deleteRow(instance, other, { user, silent });
    else updateRow(instance, other, { [field.name]: '' }, { silent: true });
  }
  for (const attachment of instance.table('sys_attachment').lookUp('table_sys_id', id)) {
    deleteRow(instance, attachment, options);
  }
  const logged = !table.name.startsWith('sys_') || table.name.startsWith('sys_user');
  if (!audited || !logged) return;
  writeAudit(instance, row, ['DELETED', 'DELETED', 'DELETED'], user);
  const entry = {
    tablename: table.name,
    documentkey: id,
    display_value: displayName(row),
    payload: toXml(row),
  };
  insertRow(instance, instance.table('sys_audit_delete'), entry, { user });
}

export function attachFile(
  instance: Instance,
  row: Row,
  { name, content, contentType = 'application/octet-stream' }: Upload,
  { user, values }: { user?: string; values?: Values } = {},
): Row {
  const bytes = Buffer.from(content);
  const id = values?.sys_id ?? randomBytes(16).toString('hex');
  instance.files.set(id, bytes);
  const metadata = {
    sys_id: id,
    file_name: name,
    content_type: contentType,
    table_name: row.table.name,
    table_sys_id: row.id,
    size_bytes: String(bytes.length),
    size_compressed: String(gzipSync(bytes, { level: 1 }).length),
    compressed: 'true',
    hash: createHash('sha256').update(bytes).digest('hex'),
    state: 'available',
    chunk_size_bytes: '700000',
    ...values,
  };
  return insertRow(instance, instance.table('sys_attachment'), metadata, { user });
}

function journalEntries(table: Table, values: Values): [string, string][] {
  return Object.entries(values).filter(([name, value]) => {
    const field = table.fields.get(name);
    return value && field && isJournal(field);
  });
}

function writeJournals(instance: Instance, row: Row, values: Values, user: string): boolean {
  const entries = journalEntries(row.table, values);
  for (const [element, value] of entries) {
    const entry = { name: row.table.name, element, element_id: row.id, value };
    insertRow(instance, instance.table('sys_journal_field'), entry, { user });
  }
  return entries.length > 0;
}

function writeAudit(
  instance: Instance,
  row: Row,
  [fieldname, oldvalue, newvalue]: [string, string, string],
  user: string,
): void {
  const entry = {
    tablename: row.table.name,
    documentkey: row.id,
    fieldname,
    oldvalue,
    newvalue,
    user,
    record_checkpoint: row.get('sys_mod_count'),
    internal_checkpoint: `${(instance.seconds() * 1000).toString(16)}0000001`,
  };
  insertRow(instance, instance.table('sys_audit'), entry, { user });
}

function toXml(row: Row): string {
  const elements = Object.entries(row.values()).map(([name, value]) => {
    const escaped = value.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
    return value ? `<${name}>${escaped}</${name}>` : `<${name}/>`;
  });
  const { name } = row.table;
  return `<?xml version="1.0" encoding="UTF-8"?><${name}>${elements.join('')}</${name}>`;
}
