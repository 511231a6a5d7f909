import type { Cell, Row } from '@/engine/data/batch';
import type { Column, ValueType } from '@/engine/data/table';

/** A field as it comes when display values are asked for. */
interface LabelledValue {
  value?: string | null;
  display_value?: string | null;
  currency_display_value?: string;
}

export type WireRecord = Record<string, string | LabelledValue | null | undefined>;

const typesByInternalType = new Map<string, ValueType>([
  ['boolean', 'boolean'],
  ['integer', 'integer'],
  ['longint', 'integer'],
  ['decimal', 'decimal'],
  ['currency', 'decimal'],
  ['price', 'decimal'],
  ['float', 'float'],
  ['glide_date_time', 'instant'],
  ['due_date', 'instant'],
  ['glide_date', 'date'],
  ['glide_time', 'time'],
  ['glide_utc_time', 'time'],
  ['glide_duration', 'duration'],
  ['timer', 'duration'],
]);

/** Only the scalar types whose wire form is the same for every field type built on them. */
const typesByScalarType = new Map<string, ValueType>([
  ['boolean', 'boolean'],
  ['integer', 'integer'],
  ['longint', 'integer'],
  ['decimal', 'decimal'],
  ['float', 'float'],
  ['datetime', 'instant'],
  ['date', 'date'],
]);

export function valueType(internalType: string, scalarType: string): ValueType {
  return typesByInternalType.get(internalType) ?? typesByScalarType.get(scalarType) ?? 'text';
}

/** The name of the column that holds a currency field as it was entered, such as `EUR;12.5`. */
export function currencyCompanion(field: string): string {
  return `${field}_currency`;
}

export function isCurrencyCompanion({ name, displayOf }: Column): boolean {
  return displayOf !== undefined && name === currencyCompanion(displayOf);
}

// A value that does not fit its type passes as it came, for the target to refuse with its record.

function toSeconds(text: string): string {
  const [, ...digits] =
    /^([1-9]\d{3})-(0[1-9]|1[0-2])-(\d\d) ([01]\d|2[0-3]):([0-5]\d):([0-5]\d)$/.exec(text) ?? [];
  const [year = NaN, month = 0, day, hour, minute, second] = digits.map(Number);
  const time = Date.UTC(year, month - 1, day, hour, minute, second);
  return new Date(time).getUTCDate() === day ? String(time / 1000) : text;
}

/** A time entered in another zone can fall on the day before or after the epoch's. */
function toTimeOfDay(text: string): string {
  return /^(1969-12-31|1970-01-0[12]) /.test(text) ? text.slice(11) : text;
}

function rawText(field: WireRecord[string]): Cell {
  const value = typeof field === 'object' && field !== null ? field.value : field;
  return value === undefined || value === null ? value : String(value) || null;
}

function labelText(field: WireRecord[string]): Cell {
  if (typeof field !== 'object' || field === null) return field === '' ? null : undefined;
  // An empty due date is displayed as UNKNOWN.
  return field.value === '' ? null : field.display_value || null;
}

/** A currency field that was never set reads 0. */
function enteredAmount(field: WireRecord[string]): Cell {
  if (Number(rawText(field)) === 0) return null;
  return typeof field === 'object' ? (field?.currency_display_value ?? null) : undefined;
}

function cellReader(column: Column): ((field: WireRecord[string]) => Cell) | undefined {
  if (column.displayOf) return isCurrencyCompanion(column) ? enteredAmount : labelText;
  if (column.type !== 'duration' && column.type !== 'time') return undefined;
  const convert = column.type === 'duration' ? toSeconds : toTimeOfDay;
  return (field) => {
    const text = rawText(field);
    return text && convert(text);
  };
}

export function fieldOf(column: Column): string {
  return column.displayOf ?? column.name;
}

/** A currency companion beside its amount does not need them: `fillCurrencies` completes it. */
export function needsDisplayValues(columns: Column[]): boolean {
  const hasAmount = (column: Column) => columns.some(({ name }) => name === column.displayOf);
  return columns.some(
    (column) => column.displayOf && !(isCurrencyCompanion(column) && hasAmount(column)),
  );
}

export function decodeRows(records: WireRecord[], columns: Column[]): Row[] {
  const fields = columns.map(fieldOf);
  const readers = columns.map(cellReader);
  const width = columns.length;
  return records.map((record) => {
    const row: Row = new Array<Cell>(width);
    for (let index = 0; index < width; index++) {
      const field = record[fields[index] as string];
      const read = readers[index];
      if (read) row[index] = read(field);
      else if (typeof field === 'string') row[index] = field === '' ? null : field;
      else row[index] = rawText(field);
    }
    return row;
  });
}

/** The inverse of `decodeRows`, for one cell. A value that does not fit its type passes as it is. */
export function encodeCell({ type }: Column, cell: string | null): string {
  if (cell === null) return '';
  if (type === 'time' && /^\d\d:/.test(cell)) return `1970-01-01 ${cell}`;
  if (type !== 'duration' || !/^-?\d{1,11}$/.test(cell)) return cell;
  return new Date(Number(cell) * 1000).toISOString().slice(0, 19).replace('T', ' ');
}

/** The fields that a row sets. An amount as it was entered takes the place of the converted one. */
export function encodeRow(columns: Column[], row: Row): Record<string, string> {
  const fields: Record<string, string> = {};
  columns.forEach((column, index) => {
    const cell = row[index];
    if (cell === undefined || column.withheld) return;
    if (!column.displayOf) fields[column.name] ??= encodeCell(column, cell);
    else if (cell && isCurrencyCompanion(column)) fields[column.displayOf] = cell;
  });
  return fields;
}
