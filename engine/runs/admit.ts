import type { Engine } from '@/engine/engine';
import { SharelineError } from '@/engine/errors';
import { checkSubscribed } from '@/engine/subscribes/check';
import type { OpenRun } from './open-run';

/**
 * Refuses a run that the target's subscribe turns away, or that has not consented to what the
 * target cannot keep. Returns those losses, in sentences.
 */
export async function admitToTarget(
  { db }: Engine,
  { share, target }: OpenRun,
  tables: string[],
  acceptLosses: boolean,
): Promise<string[]> {
  for (const table of tables) await checkSubscribed(db, share.queue.targetId, table);
  const losses = (await target.losses?.(tables)) ?? [];
  if (losses.length === 0 || acceptLosses) return losses;
  throw new SharelineError('conflict', losses.join(' '), {
    remedy: 'Install the instance kit for these tables, or set acceptLosses.',
  });
}
