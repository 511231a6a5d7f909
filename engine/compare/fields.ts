import type { Cell } from '@/engine/data/batch';
import type { Column } from '@/engine/data/table';
import { sameValue } from './values';

export interface FieldDifference {
  field: string;
  source: string | null;
  target: string | null;
}

const longestExcerpt = 300;
const leadIn = 40;

/** A field that either side withholds is neither equal nor different. */
export function differingFields(
  columns: Column[],
  expected: Cell[],
  held: Cell[],
): FieldDifference[] {
  const differences: FieldDifference[] = [];
  columns.forEach(({ name, type }, index) => {
    const [source, target] = [expected[index], held[index]];
    if (source === undefined || target === undefined || sameValue(type, source, target)) return;
    const parting = source && target ? partingOf(source, target) : 0;
    differences.push({
      field: name,
      source: source && excerpt(source, parting),
      target: target && excerpt(target, parting),
    });
  });
  return differences;
}

function partingOf(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return index;
}

/** A long value is cut down to the place where it parts from the other. */
function excerpt(value: string, parting: number): string {
  const start = parting < longestExcerpt - leadIn ? 0 : parting - leadIn;
  const end = start + longestExcerpt;
  return `${start > 0 ? '…' : ''}${value.slice(start, end)}${end < value.length ? '…' : ''}`;
}
