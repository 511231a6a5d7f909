import { Batch } from '@/engine/data/batch';
import { sourceContract, targetContract } from '@/testing/connector-contract';
import { usePostgres } from '@/testing/postgres';

const database = usePostgres();
const connector = () => database.connector;
let tables = 0;

async function stage(columns, rows) {
  const key = [
    { name: 'Region', label: 'Region', type: 'text' },
    { name: 'order', label: 'Order', type: 'integer' },
  ];
  const shape = {
    name: `Staged ${++tables}`,
    columns: [...key, ...columns],
    key: ['Region', 'order'],
    version: [],
  };
  const keyed = rows.map((row, index) => [["it's", 'Ünï', 'a\\b'][index % 3], `${index}`, ...row]);
  await connector().target.prepare(shape);
  await connector().target.write(shape, new Batch(shape.columns, keyed));
  return shape.name;
}

sourceContract({ connector, stage });
targetContract({ connector });
