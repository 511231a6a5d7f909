import type { Transaction } from '@/engine/store/database';
import { causeOf } from './patience';

/** Marks a run to fail once its other workers have let go. The first cause stands. */
export async function stopRun(db: Transaction, runId: number, error: unknown): Promise<void> {
  await db.run.updateMany({
    where: { id: runId, stopping: null, finishedAt: null },
    data: { stopping: 'failed', error: causeOf(error) },
  });
}
