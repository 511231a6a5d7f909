import type { Engine } from '@/engine/engine';
import { loadPlan, streamAt } from '@/engine/plan/plan';
import { stopRun } from '@/engine/runs/stop';
import { runKind } from '@/engine/runs/kinds';
import { openPlannedRun } from '@/engine/runs/open-run';
import { patienceMs, planRetry } from '@/engine/runs/patience';
import { childOf, recordOutcomes } from '@/engine/runs/tally';
import type { Transaction } from '@/engine/store/database';
import { nextBatches, parseLaneId } from './lanes';
import { openBatch } from './sealed-batch';

const longestWriteMs = 30 * 60_000;

/** Keeps out every delivery until the transaction ends, or its process dies. */
export async function lockQueue(tx: Transaction, queueId: string): Promise<boolean> {
  const [lock] = await tx.$queryRaw<{ taken: boolean }[]>`
    SELECT pg_try_advisory_xact_lock(hashtext('queue'), hashtext(${queueId})) AS taken`;
  return lock?.taken ?? false;
}

/** Keeps out other deliveries from the lane, and whoever wants the whole queue. */
async function lockLane(tx: Transaction, queueId: string, laneId: string): Promise<boolean> {
  const [lock] = await tx.$queryRaw<{ taken: boolean }[]>`
    SELECT pg_try_advisory_xact_lock_shared(hashtext('queue'), hashtext(${queueId}))
      AND pg_try_advisory_xact_lock(hashtext('lane'), hashtext(${laneId})) AS taken`;
  return lock?.taken ?? false;
}

/** Delivers a lane's stored batches in order, until it is empty, paused or has to wait. */
export async function drainQueue(engine: Engine, laneId: string, signal: AbortSignal) {
  const deliverNext = () =>
    engine.db.$transaction((tx) => deliverOldest(engine, tx, laneId), { timeout: longestWriteMs });
  while (!signal.aborted && (await deliverNext()));
}

async function deliverOldest(engine: Engine, tx: Transaction, laneId: string): Promise<boolean> {
  const { queueId, child, children } = parseLaneId(laneId);
  if (!(await lockLane(tx, queueId, laneId))) return false;
  const next = (await nextBatches(tx, queueId)).find(
    (batch) => batch.child === child && batch.children === children,
  );
  const stored = next && (await tx.storedBatch.findUnique({ where: { id: next.id } }));
  if (!stored) return false;

  const { id, runId, stream } = stored;
  let outcome;
  try {
    const run = await openPlannedRun(engine, runId);
    const { columns } = streamAt(run.plan, stream).target;
    const result = await runKind(run.kind).write(
      engine,
      run,
      stream,
      openBatch(engine.vault, stored, columns),
    );
    outcome = { stream, child: childOf(run.plan, stream, stored), ...result };
  } catch (error) {
    const retry = planRetry(error, stored.failingSince, patienceMs.transfer);
    if (retry) {
      const { until: availableAt, ...trouble } = retry;
      await tx.storedBatch.updateMany({ where: { id }, data: { availableAt, ...trouble } });
    } else await stopRun(tx, runId, error);
    return false;
  }
  await tx.storedBatch.deleteMany({ where: { id } });
  await recordOutcomes(tx, runId, [outcome]);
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
