import type { Cell } from '@/engine/data/batch';
import type { Key, TableShape, ValueType } from '@/engine/data/table';

const number = /^([+-]?)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i;

/** Significant digits and a power of ten, so that no digit is lost to rounding. */
function numberForm(text: string): string {
  const [, sign, whole = '', fraction = '', exponent = '0'] = number.exec(text) ?? [];
  if (!whole && !fraction) return text;
  const digits = (whole + fraction).replace(/^0+/, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  if (end === 0) return '0';
  const power = Number(exponent) - fraction.length + digits.length - end;
  return `${sign === '-' ? '-' : ''}${digits.slice(0, end)}e${power}`;
}

const timeForm = (text: string) => text.replace(/(\.\d*[1-9])0+$|\.0+$/, '$1');
const hexForm = (text: string) => text.toLowerCase();

/** The types that can spell one value in several ways. Any other is equal only to the same text. */
const forms: Partial<Record<ValueType, (text: string) => string>> = {
  integer: numberForm,
  decimal: numberForm,
  float: numberForm,
  duration: numberForm,
  instant: timeForm,
  datetime: timeForm,
  time: timeForm,
  uuid: hexForm,
  bytes: hexForm,
};

export function sameValue(type: ValueType, a: Cell, b: Cell): boolean {
  const form = forms[type];
  return a === b || Boolean(a && b && form && form(a) === form(b));
}

/** Gives equal texts for two keys of `table` if, and only if, their values are the same. */
export function identify({ columns, key }: Pick<TableShape, 'columns' | 'key'>) {
  const keyForms = key.map((name) => {
    const column = columns.find((candidate) => candidate.name === name);
    return column && forms[column.type];
  });
  return (values: Key) =>
    JSON.stringify(values.map((value, index) => keyForms[index]?.(value) ?? value));
}
