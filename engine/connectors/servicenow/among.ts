import type { Column, Key } from '@/engine/data/table';
import { type Condition, narrow, term } from '@/engine/query/condition';
import { columnsNamed, isExhausted, keyColumns, keysetQuery, type ShapeSelection } from './keyset';
import { conditionTooLong, roomLeft } from './table-api';

const MAX_VALUES_PER_REQUEST = 1000;
/** Kept in each block of a query for each key column's cursor and bound. */
const CURSOR_LENGTH = 130;

/** Keeps only the records whose `columns` equal one of `values`. */
export function matching(condition: Condition, columns: Column[], values: Key[]): Condition {
  const [only] = columns;
  if (only && columns.length === 1) return narrow(condition, term(only, 'IN', ...values.flat()));
  const blocks = values.flatMap((value) => {
    const clauses = columns.map((column, index) => [term(column, '=', value[index] ?? '')]);
    return condition.blocks.map((block) => [...block, ...clauses]);
  });
  return { ...condition, blocks };
}

/** An instance ignores case, so spellings of one value in two requests would match twice. */
function groupSpellings(values: Key[]): Key[][] {
  const groups = new Map<string, Map<string, Key>>();
  for (const value of values.filter((parts) => parts.every(Boolean))) {
    const spelling = JSON.stringify(value);
    const folded = spelling.toLowerCase();
    groups.set(folded, (groups.get(folded) ?? new Map<string, Key>()).set(spelling, value));
  }
  return [...groups.values()].map((spellings) => [...spellings.values()]);
}

/** Conditions that share out the selection's matches, each short enough to request `columns`. */
export function conditionsFor(
  { table, condition, range, among }: ShapeSelection,
  columns: Column[],
): Condition[] {
  if (isExhausted(range)) return [];
  if (!among) return [condition];
  const key = keyColumns(table);
  const amongColumns = columnsNamed(table, among.columns);
  const groups = groupSpellings(among.values);
  const fits = (candidate: Condition, wanted: Column[]) =>
    roomLeft(keysetQuery(candidate, key, {}), wanted) >=
    candidate.blocks.length * key.length ** 2 * CURSOR_LENGTH;

  const conditions: Condition[] = [];
  for (let start = 0; start < groups.length;) {
    const next = (count: number) =>
      matching(condition, amongColumns, groups.slice(start, start + count).flat());
    const most = Math.min(groups.length - start, MAX_VALUES_PER_REQUEST);
    const count =
      largest(most, (size) => fits(next(size), columns)) ||
      largest(most, (size) => fits(next(size), []));
    if (count === 0) throw conditionTooLong(table.name);
    conditions.push(next(count));
    start += count;
  }
  return conditions;
}

/** The largest size up to `most` that passes, or 0. */
function largest(most: number, passes: (size: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
