import { checkQuery } from '@/engine/query/check';
import { SharelineError } from '@/engine/errors';

function table(name, columns) {
  return {
    name,
    bareName: name,
    label: name,
    key: ['sys_id'],
    version: [],
    ancestors: [],
    columns: Object.entries(columns).map(([name, [label, type, extra]]) => ({
      name,
      label,
      type,
      ...extra,
    })),
  };
}

const user = { reference: { table: 'sys_user', column: 'sys_id' }, hasDisplayValue: true };

const tables = [
  table('incident', {
    sys_id: ['Sys ID', 'text'],
    number: ['Number', 'text'],
    title: ['Short description', 'text'],
    active: ['Active', 'boolean'],
    priority: ['Priority', 'integer', { hasDisplayValue: true }],
    cost: ['Cost', 'decimal'],
    cost_currency: ['Cost as entered', 'text', { displayOf: 'cost' }],
    opened_at: ['Opened', 'instant'],
    closed_at: ['Closed', 'instant'],
    noted_at: ['Noted', 'datetime'],
    due: ['Due', 'date'],
    starts: ['Starts', 'time'],
    worked: ['Worked', 'duration'],
    caller_id: ['Caller', 'text', user],
    comments: ['Comments', 'text', { withheld: 'Its entries are kept in the journal.' }],
  }),
  table('sys_user', {
    sys_id: ['Sys ID', 'text'],
    name: ['Name', 'text'],
    vip: ['VIP', 'boolean'],
    manager: ['Manager', 'text', user],
  }),
  table('task_sla', {
    task: ['Task', 'text', { reference: { table: 'incident', column: 'sys_id' } }],
    has_breached: ['Has breached', 'boolean'],
  }),
  table('Invoice', {
    InvoiceId: ['Invoice id', 'integer'],
    ORIGIN: ['Origin', 'text'],
    PLUGIN: ['Plugin', 'text'],
    LOCATION: ['Location', 'text'],
    ORDER_ID: ['Order', 'integer'],
    'Unit Price': ['Unit price', 'decimal'],
    Größe: ['Size', 'integer'],
  }),
];

export async function describeTable(name) {
  const found = tables.find((table) => table.name === name);
  if (!found) throw new SharelineError('unknown_table', `There is no table ${name}.`);
  return found;
}

/** Checks a query against small fixed tables, at noon UTC on Monday 31 March 2025. */
export async function check(text, { table = 'incident', ...context } = {}) {
  return checkQuery(text, {
    table: await describeTable(table),
    describe: describeTable,
    isInstance: true,
    timeZone: 'UTC',
    now: new Date('2025-03-31T12:00:00Z'),
    ...context,
  });
}
