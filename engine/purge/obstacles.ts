import type { Connector } from '@/engine/connectors/connector';
import type { Coverage, Obstacle, Purger } from '@/engine/connectors/purger';
import { SharelineError } from '@/engine/errors';

export function purgerOf({ purger, address }: Connector): Purger {
  if (purger) return purger;
  throw new SharelineError('unsupported', `Records cannot be purged from ${address}.`);
}

const noCondition: Obstacle = {
  cause: 'The archive has no condition, so it would delete every record.',
  remedy: 'Give it a condition.',
};

/** Everything but the rehearsal that stands in the way of a purge, as the source is now. */
export async function findObstacles(purger: Purger, coverage: Coverage): Promise<Obstacle[]> {
  const selectsAll = coverage.selection.condition.blocks.some((block) => block.length === 0);
  return [...(selectsAll ? [noCondition] : []), ...(await purger.obstacles(coverage))];
}
