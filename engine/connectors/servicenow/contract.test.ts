import { beforeEach } from 'vitest';
import { sourceContract } from '@/testing/connector-contract';
import { openInstance } from '@/testing/servicenow';

const internalTypes = { text: 'string', instant: 'glide_date_time', date: 'glide_date' };
let instance;

beforeEach(async () => {
  instance = await openInstance();
});

async function stage(columns, rows) {
  const name = 'u_staged';
  const fields = columns.map(({ name, type }) => [name, internalTypes[type] ?? type]);
  instance.data.defineTable({ name, fields: Object.fromEntries(fields) });
  for (const row of rows) {
    const values = columns.map((column, index) => [column.name, row[index] ?? '']);
    instance.data.insert(name, Object.fromEntries(values));
  }
  return name;
}

sourceContract({ connector: () => instance.connector, stage });
