import type { WriteResult } from '@/engine/connectors/connector';
import type { Batch } from '@/engine/data/batch';
import type { Engine } from '@/engine/engine';
import { SharelineError } from '@/engine/errors';
import { streamAt } from '@/engine/plan/plan';
import type { RunKind } from '@/engine/runs/kind';
import type { PlannedRun } from '@/engine/runs/open-run';
import type { Database } from '@/engine/store/database';
import { type Lane, overlap, splitByKey } from './lanes';
import { type SealedBatch, sealBatch } from './sealed-batch';

/** Readers stop once a queue stores this many bytes, and go on when it has drained. */
export const backlogLimit = 64 * 2 ** 20;

export interface Sent {
  delivered: { lane: Lane; messages: number; result: WriteResult }[];
  /** For the caller to store. */
  sealed: SealedBatch[];
  backlogIsFull: boolean;
}

/** Splits a batch among the queue's lanes, and delivers each part that has nothing ahead of it. */
export async function send(
  engine: Engine,
  run: PlannedRun,
  kind: RunKind,
  stream: number,
  whole: Batch,
): Promise<Sent> {
  const { queue } = run.share;
  const { paused, children, backlogs } = await readState(engine.db, queue.id);
  const { kind: carries, target } = streamAt(run.plan, stream);
  // Content takes the whole queue, so that its owner waits for it in whichever lane that travels.
  const parts = splitByKey(whole, target.key, carries === 'attachment-content' ? 1 : children);

  const delivered: Sent['delivered'] = [];
  const sealed: SealedBatch[] = [];
  const sendings = parts.map(async ({ lane, batch }) => {
    if (!paused && !backlogs.some((waiting) => overlap(waiting, lane))) {
      try {
        const result = await kind.write(engine, run, stream, batch);
        return void delivered.push({ lane, messages: batch.size, result });
      } catch (error) {
        if (!(error instanceof SharelineError && error.passing)) throw error;
      }
    }
    sealed.push(sealBatch(engine.vault, queue, lane, stream, batch));
  });
  // No write may outlive its task, even when another fails.
  await Promise.allSettled(sendings);
  await Promise.all(sendings);

  const bytes = [...backlogs, ...sealed].reduce((sum, { size }) => sum + size, 0);
  return { delivered, sealed, backlogIsFull: sealed.length > 0 && bytes >= backlogLimit };
}

interface QueueState {
  paused: boolean;
  children: number;
  backlogs: (Lane & { size: number })[];
}

async function readState(db: Database, queueId: string): Promise<QueueState> {
  const [state] = await db.$queryRaw<[QueueState]>`
    SELECT paused, coalesce(children, 1) AS children, (
      SELECT coalesce(json_agg(lane), '[]') FROM (
        SELECT child, children, sum(size) AS size FROM "StoredBatch"
        WHERE "queueId" = ${queueId} GROUP BY child, children) lane) AS backlogs
    FROM "Queue" WHERE id = ${queueId}`;
  return state;
}
