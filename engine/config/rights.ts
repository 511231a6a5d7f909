import { type Actor, requireRole } from '@/engine/access/actor';

/** What an archive or a restore does that destroys data, as a clause. */
export function hazardOf(settings: unknown): string | undefined {
  const { purge, overwrite } = settings as { purge?: boolean; overwrite?: boolean };
  if (purge) return 'which purges records from its source';
  if (overwrite) return 'which overwrites records in its destination';
}

/** For starting, resuming or retrying a run of any row of the Share table. */
export function requireRightToRun(
  actor: Pick<Actor, 'role'>,
  share: { name: string; settings: unknown },
): void {
  const hazard = hazardOf(share.settings);
  if (hazard) requireRole(actor, 'admin', `run "${share.name}", ${hazard}`);
}
