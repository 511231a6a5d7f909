import type { Source } from '@/engine/connectors/connector';
import { Batch } from '@/engine/data/batch';
import { type Bundle, keyOf, type Member, type Shape } from '@/engine/data/bundle';
import { groupBy } from '@/engine/data/group-by';
import type { Column, Table } from '@/engine/data/table';
import { nameOf } from './bundles';
import type { FieldDifference } from './fields';
import { matchRows } from './look-up';

/** A restore's destination, with its table for each archived one that it has. */
export interface Destination {
  source: Source;
  held: Record<string, Table | undefined>;
  signal: AbortSignal;
}

/** How the destination has each of `members`, in their order. */
export function matchMembers(
  { source, held, signal }: Destination,
  shape: Shape,
  members: Member[],
  columns: Column[],
) {
  const places = columns.map((column) => shape.columns.indexOf(column));
  const rows = members.map(({ cells }) => places.map((place) => cells[place]));
  const holder = { source, table: held[shape.name] };
  return matchRows(new Batch(columns, rows), shape.key, holder, signal);
}

/** For each bundle, how the destination departs from its related rows, and whether it hides any. */
export async function matchRelated(destination: Destination, bundles: Bundle[]) {
  const differences = new Map(bundles.map((bundle) => [bundle, [] as FieldDifference[]]));
  const hidden = new Set<Bundle>();
  const rows = bundles.flatMap((bundle) => bundle.related.map((member) => ({ bundle, member })));
  for (const [shape, group] of groupBy(rows, ({ member }) => member.shape)) {
    // A row that hangs on two records is asked for once.
    const owners = [...groupBy(group, ({ member }) => JSON.stringify(keyOf(member))).values()];
    const members = owners.flatMap(([first]) => first?.member ?? []);
    // An instance describes an uploaded file anew, so of an attachment only its presence counts.
    const columns =
      shape.role === 'attachments'
        ? shape.columns.filter(({ name }) => shape.key.includes(name))
        : shape.columns;
    const { findings } = await matchMembers(destination, shape, members, columns);
    findings.forEach(({ kind, fields = [] }, index) => {
      for (const { bundle, member } of owners[index] ?? []) {
        const name = nameOf(member);
        const found = differences.get(bundle) ?? [];
        found.push(...fields.map((one) => ({ ...one, field: `${name}.${one.field}` })));
        if (kind === 'hidden') hidden.add(bundle);
        // Of a cleared row the archive holds only a reference, which is nothing without the row.
        if (kind === 'missing' && shape.role !== 'cleared') {
          found.push({ field: name, source: 'a row', target: null });
        }
      }
    });
  }
  return { differences, hidden };
}
