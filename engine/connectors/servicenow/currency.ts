import type { Batch, Row } from '@/engine/data/batch';
import { everyRecord, narrow, term } from '@/engine/query/condition';
import { conditionsFor } from './among';
import type { CallOptions } from './http/client';
import { columnsNamed, keyColumns, keysetQuery, type ShapeSelection } from './keyset';
import { Scan } from './scan';
import type { TableApi } from './table-api';
import { fieldOf, isCurrencyCompanion } from './values';

/**
 * Fills in the currency companions that a page of raw values leaves open. They come only with
 * display values, which would make every field of every row dearer, so they are asked for apart,
 * and only where there is an amount.
 */
export async function fillCurrencies(
  api: TableApi,
  { table, condition, among }: ShapeSelection,
  batch: Batch,
  options: CallOptions,
): Promise<void> {
  const isOpen = (row: Row, index: number, amountIndex: number) =>
    row[index] === undefined && row[amountIndex] !== undefined;
  const names = batch.columns.map(({ name }) => name);
  const companions = batch.columns
    .filter((column) => isCurrencyCompanion(column) && names.includes(fieldOf(column)))
    .map((column) => ({
      column,
      at: batch.indexOf(column.name),
      of: batch.indexOf(fieldOf(column)),
    }))
    .filter(({ at, of }) => batch.rows.some((row) => isOpen(row, at, of)));
  if (companions.length === 0) return;

  const key = keyColumns(table);
  const columns = [...key, ...companions.map(({ column }) => column)];
  const open = batch.filter((row) => companions.some(({ at, of }) => isOpen(row, at, of)));
  const keys = open.keys(table.key);
  const waiting = new Map(keys.map((value, index) => [JSON.stringify(value), open.rows[index]]));
  const take = (found: Batch) => {
    for (const cells of found.rows) {
      const id = JSON.stringify(cells.slice(0, key.length));
      const row = waiting.get(id);
      if (row) companions.forEach(({ at }, index) => (row[at] = cells[key.length + index]));
      waiting.delete(id);
    }
  };

  if (!among) {
    const amounts = columnsNamed(
      table,
      companions.map(({ column }) => fieldOf(column)),
    );
    const priced = narrow(condition, ...amounts.map((amount) => term(amount, '!=', '0')));
    const query = keysetQuery(priced, key, { from: keys[0], upTo: keys.at(-1) });
    take((await api.list({ table: table.name, query, columns }, options)).batch);
  }

  // One request for the page's span nearly always finds them all. The rest go by their keys.
  const values = keys.filter((value) => waiting.has(JSON.stringify(value)));
  const rest = { table, condition: everyRecord, among: { columns: table.key, values } };
  for (const part of conditionsFor(rest, columns)) {
    const pages = new Scan(api, table, part, options).pages({}, columns, { counted: true });
    for await (const page of pages) take(page.batch);
  }

  // What is left was deleted meanwhile, which must not look like a field that is hidden.
  for (const row of waiting.values()) for (const { at } of companions) if (row) row[at] ??= null;
}
