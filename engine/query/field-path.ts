import type { Column, Table } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';
import type { Hop, PortableTerm } from './condition';
import { invalid } from './fault';
import { closest } from './suggest';

export type DescribeTable = (name: string) => Promise<Table>;

/** Where a field name leads, after any dot-walk. */
export interface FieldPath {
  hops: Hop[];
  /** The table that holds `column`. */
  table: Table;
  column: Column;
  /** The label of each step: "Caller › Department › Name". */
  label: string;
}

function unknownField(name: string, { name: table, columns }: Table): SharelineError {
  const labelled = columns.find(({ label }) => label.toLowerCase() === name.toLowerCase());
  const match =
    labelled?.name ??
    closest(
      name,
      columns.map((column) => column.name),
    );
  return new SharelineError('unknown_field', `${table} has no field ${name}.`, {
    remedy: match ? `Did you mean ${match}?` : 'Use the name of a field, not its label.',
  });
}

export async function followField(
  field: string,
  table: Table,
  describe: DescribeTable,
): Promise<FieldPath> {
  // A SQL column may have a dot in its own name.
  const whole = table.columns.find(({ name }) => name === field);
  if (whole) return { hops: [], table, column: whole, label: whole.label };

  const [first = '', ...rest] = field.split('.');
  const column = table.columns.find(({ name }) => name === first);
  if (!column) throw unknownField(first, table);
  if (!column.reference) {
    throw invalid(`${first} is not a reference, so a dot-walk cannot follow it.`);
  }
  const { table: referenced, column: key } = column.reference;
  const path = await followField(rest.join('.'), await describe(referenced), describe);
  return {
    ...path,
    hops: [{ column: first, table: referenced, key }, ...path.hops],
    label: `${column.label} › ${path.label}`,
  };
}

export function dottedName({ hops, column }: Pick<PortableTerm, 'hops' | 'column'>): string {
  return [...hops.map((hop) => hop.column), column.name].join('.');
}
