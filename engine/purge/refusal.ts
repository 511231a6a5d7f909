import type { Obstacle } from '@/engine/connectors/purger';
import { SharelineError } from '@/engine/errors';
import { countOf } from '@/engine/runs/log';

/** Names every cause with its remedy, so that one round of changes can clear them all. */
export function purgeRefusal(obstacles: Obstacle[]): SharelineError {
  const reasons = obstacles.map(({ cause, remedy, rows }) =>
    [cause, rows && `That is ${countOf(rows, 'row')}.`, remedy].filter(Boolean).join(' '),
  );
  return new SharelineError('conflict', `The purge is refused. ${reasons.join(' ')}`);
}
