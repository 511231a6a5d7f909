import type { Batch } from '@/engine/data/batch';
import type { Engine } from '@/engine/engine';
import { streamAt, type Work } from '@/engine/plan/plan';
import type { Lease } from '@/engine/runs/lease';
import { openPlannedRun, type PlannedRun } from '@/engine/runs/open-run';
import { sendAttachments } from './attachments';
import { Outbox } from './outbox';
import { readAhead } from './read-ahead';
import { columnsToFind, copiesOf, relatedTo } from './related';

/**
 * The pipeline: read a page, send it through the queue, note the related data that follows it,
 * then checkpoint. It returns early when the queue is full, and the task carries on later.
 */
export async function transfer(engine: Engine, lease: Lease): Promise<void> {
  const run = await openPlannedRun(engine, lease.task.runId);
  const work = JSON.parse(lease.task.work ?? '') as Work;
  const outbox = new Outbox(engine, run, lease, work);
  const { signal } = lease;

  for await (const { batch, cursor, hidden } of readAhead(read(run, work, signal))) {
    signal.throwIfAborted();
    outbox.note({ stream: work.stream, hidden, hiddenFields: absentFields(batch) });
    await forward(run, work, batch, outbox, signal);
    // A list of keys has no cursor, and is small enough to do again.
    if (work.among) continue;
    await outbox.checkpoint({
      ...work,
      range: { ...work.range, after: cursor ?? work.range?.after },
    });
    if (outbox.backlogIsFull) return;
  }
  await outbox.checkpoint(undefined);
}

function read({ plan, from }: PlannedRun, work: Work, signal: AbortSignal) {
  const { action, range, among } = work;
  const stream = streamAt(plan, work.stream);
  const condition =
    action === 'find' && !among && stream.changed ? stream.changed : stream.condition;
  const columns = action === 'find' ? columnsToFind(stream) : stream.target.columns;
  return from.source.read({ table: stream.table, condition, range, among }, columns, { signal });
}

async function forward(
  run: PlannedRun,
  work: Work,
  batch: Batch,
  outbox: Outbox,
  signal: AbortSignal,
) {
  const stream = streamAt(run.plan, work.stream);
  if (work.action === 'find') return outbox.follow(await copiesOf(run, work, batch, signal));
  if (stream.kind === 'attachments')
    return sendAttachments(run, work.stream, batch, outbox, signal);
  await outbox.send(work.stream, batch);
  if (stream.leads && work.action === 'copy') outbox.follow(relatedTo(run.plan, batch));
}

function absentFields(batch: Batch): string[] {
  // No encoded format can leave a field out.
  if (batch.encoded) return [];
  const partial = batch.rows.filter((row) => row.includes(undefined));
  const isAbsent = (index: number) => partial.some((row) => row[index] === undefined);
  return batch.columns.filter((_, index) => isAbsent(index)).map(({ name }) => name);
}
