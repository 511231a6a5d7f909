import type { Coverage } from '@/engine/connectors/purger';
import type { Engine } from '@/engine/engine';
import type { OpenRun } from '@/engine/runs/open-run';
import { findObstacles, purgerOf } from './obstacles';
import { purgeRefusal } from './refusal';
import { rehearsalState } from './rehearsals';

/** Throws, naming each cause and its remedy, unless the run may go on to delete what it archives. */
export async function clearPurge(
  { db }: Engine,
  { from, share }: Pick<OpenRun, 'from' | 'share'>,
  coverage: Coverage,
): Promise<void> {
  const obstacles = await findObstacles(purgerOf(from), coverage);
  const rehearsal = await rehearsalState(db, share.sourceId, from, coverage.selection.table);
  if (rehearsal?.reason) {
    obstacles.push({
      cause: rehearsal.reason,
      remedy: 'Run the rehearsal from the archive’s form.',
    });
  }
  if (obstacles.length > 0) throw purgeRefusal(obstacles);
}
