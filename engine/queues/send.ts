import type { WriteResult } from '@/engine/connectors/connector';
import type { Batch } from '@/engine/data/batch';
import type { Engine } from '@/engine/engine';
import { SharelineError } from '@/engine/errors';
import type { RunKind } from '@/engine/runs/kind';
import type { PlannedRun } from '@/engine/runs/open-run';
import { type SealedBatch, sealBatch } from './sealed-batch';

/** Readers stop once a queue stores this many bytes, and go on when it has drained. */
export const backlogLimit = 64 * 2 ** 20;

export type Sent = { result: WriteResult } | { sealed: SealedBatch; backlogIsFull: boolean };

/** Delivers a batch at once if nothing waits ahead of it. Otherwise the caller stores it. */
export async function send(
  engine: Engine,
  run: PlannedRun,
  kind: RunKind,
  stream: number,
  batch: Batch,
): Promise<Sent> {
  const { queue } = run.share;
  const [state] = await engine.db.$queryRaw<{ paused: boolean; backlog: number }[]>`
    SELECT paused, (SELECT coalesce(sum(size), 0)::float8 FROM "StoredBatch" WHERE "queueId" = ${queue.id}) AS backlog
    FROM "Queue" WHERE id = ${queue.id}`;
  const backlog = state?.backlog ?? 0;
  if (!state?.paused && backlog === 0) {
    try {
      return { result: await kind.write(engine, run, stream, batch) };
    } catch (error) {
      if (!(error instanceof SharelineError && error.passing)) throw error;
    }
  }
  const sealed = sealBatch(engine.vault, queue, stream, batch);
  return { sealed, backlogIsFull: backlog + sealed.size >= backlogLimit };
}
