import { beforeEach, describe } from 'vitest';
import { sourceContract, targetContract } from '@/testing/connector-contract';
import { installKit } from '@/testing/kit';
import { openInstance } from '@/testing/servicenow';

const internalTypes = { text: 'string', instant: 'glide_date_time', date: 'glide_date' };
let instance;

beforeEach(async () => {
  instance = await openInstance();
});

function define({ name, columns }) {
  const fields = columns
    .filter(({ name }) => name !== 'sys_id')
    .map(({ name, type }) => [name, internalTypes[type] ?? type]);
  instance.data.defineTable({ name, fields: Object.fromEntries(fields) });
}

async function stage(columns, rows) {
  const name = 'u_staged';
  define({ name, columns });
  for (const row of rows) {
    const values = columns.map((column, index) => [column.name, row[index] ?? '']);
    instance.data.insert(name, Object.fromEntries(values));
  }
  return name;
}

const connector = () => instance.connector;

sourceContract({ connector, stage });

describe('through the stock APIs', () => targetContract({ connector, instance: { define } }));

describe('through the kit', () => {
  function defineServed(shape) {
    define(shape);
    installKit(instance.data, [shape.name]);
  }
  targetContract({ connector, instance: { define: defineServed } });
});
