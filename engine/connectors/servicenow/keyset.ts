import type { Selection } from '@/engine/connectors/connector';
import type { Column, Key, KeyRange, TableShape } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';
import { type Condition, narrow, term } from '@/engine/query/condition';
import { toServiceNow } from '@/engine/query/to-servicenow';

/** A selection from any table, including the instance's own, which nobody has described. */
export type ShapeSelection = Omit<Selection, 'table'> & { table: TableShape };

/** The cursor behind a range's last row, where that row is hidden and so has no key we know. */
export const PAST_THE_END: Key = [];

export function isExhausted(range: KeyRange | undefined): boolean {
  return range?.after?.length === 0;
}

/** A key range that can also begin at a key. */
export interface Span extends KeyRange {
  from?: Key;
}

export function columnsNamed(table: TableShape, names: string[]): Column[] {
  return names.map((name) => {
    const column = table.columns.find((candidate) => candidate.name === name);
    if (column) return column;
    throw new SharelineError('unknown_field', `${table.name} has no field named ${name}.`);
  });
}

export function keyColumns(table: TableShape): Column[] {
  if (table.key.length > 0) return columnsNamed(table, table.key);
  throw new SharelineError('no_usable_key', `${table.name} has no stable sys_id to read it by.`, {
    remedy: 'Name a key in the share: one or more fields that are unique and never empty.',
  });
}

/** (a, b) > (x, y) is a >= x and (a > x or b > y), which needs no further `^NQ` block. */
function beyond(
  condition: Condition,
  columns: Column[],
  key: Key | undefined,
  test: '>' | '>=' | '<=',
): Condition {
  if (!key) return condition;
  const direction = test === '<=' ? '<' : '>';
  const strict = columns.map((column, index) => term(column, direction, key[index] ?? ''));
  return strict.reduce((narrowed, last, index) => {
    const lastTest = index === columns.length - 1 ? test : (`${direction}=` as const);
    return narrow(narrowed, ...strict.slice(0, index), { ...last, test: lastTest });
  }, condition);
}

/** The encoded query for the matches in `span`. */
export function keysetFilter(condition: Condition, key: Column[], span: Span): string {
  const started = beyond(beyond(condition, key, span.after, '>'), key, span.from, '>=');
  return toServiceNow(beyond(started, key, span.upTo, '<='));
}

/** The same, in key order. */
export function keysetQuery(condition: Condition, key: Column[], span: Span): string {
  const order = key.map(({ name }) => `ORDERBY${name}`);
  return [keysetFilter(condition, key, span), ...order].filter(Boolean).join('^');
}

const NUMERIC_TYPES = new Set(['integer', 'decimal', 'float', 'duration']);

function compareValues(a: string, b: string, column: Column): number {
  if (NUMERIC_TYPES.has(column.type)) return Number(a) - Number(b) || NaN;
  let index = 0;
  while (a[index] === b[index]) index++;
  const pair = `${a[index] ?? ' '}${b[index] ?? ' '}`;
  return /^([0-9a-z]+|[0-9A-Z]+)$/.test(pair) ? pair.charCodeAt(0) - pair.charCodeAt(1) : NaN;
}

/**
 * Orders two keys as far as every collation agrees, and gives NaN where the order is the
 * instance's own business, such as between cases, accents or punctuation.
 */
export function compareKeys(a: Key, b: Key, columns: Column[]): number {
  for (const [index, column] of columns.entries()) {
    if (a[index] !== b[index]) return compareValues(a[index] ?? '', b[index] ?? '', column);
  }
  return 0;
}
