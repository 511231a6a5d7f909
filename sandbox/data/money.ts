import type { Values } from './schema';
import type { Row } from './table';

/** Dollars for one unit. Every account works in dollars, and other currencies count as one. */
const rates: Record<string, number> = { EUR: 1.1, GBP: 1.25, JPY: 0.0065 };

const enteredColumn = (name: string) => `${name}.entered`;

/** What is stored for `12.5` or `EUR;12.5`: the dollars and, beside them, any other currency. */
export function moneyColumns(name: string, given: string): Values {
  const [, code = 'USD', amount = given] = /^([A-Z]{3});(.*)$/.exec(given) ?? [];
  if (code === 'USD') return { [name]: amount, [enteredColumn(name)]: '' };
  const dollars = Number((Number(amount) * (rates[code] ?? 1)).toFixed(4));
  return { [name]: String(dollars), [enteredColumn(name)]: given };
}

/** A field's value, or that of a column that `moneyColumns` keeps beside one. */
export const storedIn = (row: Row, name: string) => row.get(name) || (row.written?.[name] ?? '');

export const asEntered = (row: Row, name: string) =>
  storedIn(row, enteredColumn(name)) || `USD;${row.get(name)}`;
