import type { Selection, Source } from '@/engine/connectors/connector';
import type { Batch } from '@/engine/data/batch';
import { pickColumns, type Link, type Plan, streamAt, type Work } from '@/engine/plan/plan';
import type { FollowUp } from '@/engine/runs/checkpoint';
import type { PlannedRun } from '@/engine/runs/open-run';

/** The journals, audit rows, attachments and referenced records behind a batch of shared records. */
export function relatedTo(plan: Plan, batch: Batch): FollowUp[] {
  return plan.streams.flatMap(({ kind, links = [] }, stream) =>
    links.map(({ parentColumn, column }) => ({
      stream,
      // Attachments are listed first, so that their downloads can be shared out among tasks.
      action: kind === 'attachments' ? 'find' : 'copy',
      column,
      values: distinct(batch, parentColumn),
    })),
  );
}

/**
 * The found records that belong to the share. Changing related data does not stamp its record, so
 * an incremental run searches it separately, and keeps what hangs on a record that it will not read.
 */
export async function copiesOf(
  { plan, from }: PlannedRun,
  work: Work,
  found: Batch,
  signal: AbortSignal,
): Promise<FollowUp[]> {
  const { kind, table, links = [] } = streamAt(plan, work.stream);
  const followUps: FollowUp[] = [];
  for (const link of links) {
    const kept =
      plan.untouched && !work.among
        ? await linkedTo(from.source, plan.untouched, link, found, signal)
        : found;
    const [column = link.column] = kind === 'references' ? [] : table.key;
    followUps.push({ stream: work.stream, action: 'copy', column, values: distinct(kept, column) });
  }
  return followUps;
}

async function linkedTo(
  source: Source,
  parents: Selection,
  { parentColumn, column }: Link,
  found: Batch,
  signal: AbortSignal,
): Promise<Batch> {
  const values = distinct(found, column).map((value) => [value]);
  const selection = { ...parents, among: { columns: [parentColumn], values } };
  const columns = pickColumns(parents.table, [...parents.table.key, parentColumn]);
  const linked = new Set<unknown>();
  for await (const { batch } of source.read(selection, columns, { signal })) {
    for (const value of distinct(batch, parentColumn)) linked.add(value);
  }
  const index = found.indexOf(column);
  return found.filter((row) => linked.has(row[index]));
}

function distinct(batch: Batch, column: string): string[] {
  return [...new Set(batch.cells(column))].filter((value) => typeof value === 'string');
}
