import type { Engine } from '@/engine/engine';
import { loadPlan, streamAt } from '@/engine/plan/plan';
import { stopRun } from '@/engine/runs/stop';
import { runKind } from '@/engine/runs/kinds';
import { openPlannedRun } from '@/engine/runs/open-run';
import { patienceMs, planRetry } from '@/engine/runs/patience';
import { recordOutcomes } from '@/engine/runs/tally';
import type { Transaction } from '@/engine/store/database';
import { openBatch } from './sealed-batch';

const longestWriteMs = 30 * 60_000;

/** Held until the transaction ends, or its process dies. Only the holder removes stored batches. */
export async function lockQueue(tx: Transaction, queueId: string): Promise<boolean> {
  const [lock] = await tx.$queryRaw<{ taken: boolean }[]>`
    SELECT pg_try_advisory_xact_lock(hashtext('queue'), hashtext(${queueId})) AS taken`;
  return lock?.taken ?? false;
}

/** Delivers a queue's stored batches in order, until it is empty, paused or has to wait. */
export async function drainQueue(engine: Engine, queueId: string, signal: AbortSignal) {
  const deliverNext = () =>
    engine.db.$transaction((tx) => deliverOldest(engine, tx, queueId), { timeout: longestWriteMs });
  while (!signal.aborted && (await deliverNext()));
}

async function deliverOldest(engine: Engine, tx: Transaction, queueId: string): Promise<boolean> {
  if (!(await lockQueue(tx, queueId))) return false;
  const stored = await tx.storedBatch.findFirst({
    where: { queueId, queue: { paused: false }, run: { stopping: null } },
    orderBy: { id: 'asc' },
  });
  if (!stored) return false;

  const { id, runId, stream } = stored;
  let result;
  try {
    const run = await openPlannedRun(engine, runId);
    const { columns } = streamAt(run.plan, stream).target;
    result = await runKind(run.kind).write(
      engine,
      run,
      stream,
      openBatch(engine.vault, stored, columns),
    );
  } catch (error) {
    const retry = planRetry(error, stored.failingSince, patienceMs.transfer);
    if (retry) {
      const { until: availableAt, ...trouble } = retry;
      await tx.storedBatch.updateMany({ where: { id }, data: { availableAt, ...trouble } });
    } else await stopRun(tx, runId, error);
    return false;
  }
  await tx.storedBatch.deleteMany({ where: { id } });
  await recordOutcomes(tx, runId, [{ stream, ...result }]);
  return true;
}

/** A stopped run's messages would hold up the queue. They become failed records, to read again. */
export async function failStoredBatches({ vault }: Engine, tx: Transaction, runId: number) {
  const plan = await loadPlan(tx, runId);
  const cause = 'The run stopped while this record was waiting in the queue.';
  for (const { id } of await tx.storedBatch.findMany({ where: { runId }, select: { id: true } })) {
    const stored = await tx.storedBatch.delete({ where: { id } });
    if (!plan) continue;
    const { columns, key } = streamAt(plan, stored.stream).target;
    const keys = openBatch(vault, stored, columns).keys(key);
    const failed = keys.map((key) => ({ key, cause }));
    await recordOutcomes(tx, runId, [{ stream: stored.stream, failed }]);
  }
}
