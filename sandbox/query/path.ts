import type { Instance } from '@/sandbox/data/instance';
import { type Field, isNumeric } from '@/sandbox/data/schema';
import type { Row, Table } from '@/sandbox/data/table';

/** A field of a table, or one reached from it through references. */
export interface Path {
  name: string;
  field: Field;
  /** The record that holds the field, unless a reference on the way is empty or dangles. */
  holder: (row: Row) => Row | undefined;
  read: (row: Row) => string;
}

export function resolvePath(instance: Instance, table: Table, name: string): Path | undefined {
  const steps: Field[] = [];
  let current: Table | undefined = table;
  for (const step of name.split('.')) {
    const field: Field | undefined = current?.fields.get(step);
    if (!field) return undefined;
    steps.push(field);
    current = field.type === 'reference' ? instance.tables.get(field.reference ?? '') : undefined;
  }
  const field = steps.pop() as Field;
  if (steps.length === 0) {
    const read = table.children.length ? (row: Row) => row.get(name) : table.reader(name);
    return { name, field, holder: (row) => row, read };
  }
  const holder = (row: Row) =>
    steps.reduce<Row | undefined>((from, step) => from && instance.follow(from, step), row);
  return { name, field, holder, read: (row) => holder(row)?.get(field.name) ?? '' };
}

/** A value in the form in which the database compares it. */
export type Comparable = string | number | bigint;

/** A number is read as far as it looks like one, so `1e3` is 1 and `abc` is 0. */
function toNumber(value: string): number | bigint {
  const digits = /^\s*[-+]?\d*\.?\d*/.exec(value)?.[0] ?? '';
  const number = Number(digits) || 0;
  return Math.abs(number) > Number.MAX_SAFE_INTEGER ? BigInt(digits.replace(/\..*/, '')) : number;
}

export function comparable(field: Field): (value: string) => Comparable {
  if (isNumeric(field)) return toNumber;
  if (field.type === 'boolean') return (value) => (/^(true|1)$/i.test(value) ? 1 : 0);
  return (value) => value.toLowerCase();
}

export const compare = (a: Comparable, b: Comparable) => (a < b ? -1 : a > b ? 1 : 0);

/** Empty values come first. */
export function sortBy<Item>(
  items: Item[],
  order: { field: Field; read: (item: Item) => string; descending?: boolean }[],
): Item[] {
  const columns = order.map(({ field, read, descending }) => {
    const convert = comparable(field);
    const keys = items.map(read).map((value) => (value ? convert(value) : undefined));
    return { keys, sign: descending ? -1 : 1 };
  });
  const positions = [...items.keys()].sort((left, right) => {
    for (const { keys, sign } of columns) {
      const [a, b] = [keys[left], keys[right]];
      if (a !== b) return sign * (a === undefined ? -1 : b === undefined ? 1 : compare(a, b));
    }
    return 0;
  });
  return positions.map((position) => items[position] as Item);
}
