import type { Connector, Target } from '@/engine/connectors/connector';
import { SharelineError } from '@/engine/errors';
import type { Database } from '@/engine/store/database';
import type { Stream } from './plan';

export type Placement = Awaited<ReturnType<Target['locate']>> & { stream: Stream };

export function place(target: Target, streams: Stream[]): Promise<Placement[]> {
  return Promise.all(
    streams.map(async (stream) => ({ stream, ...(await target.locate(stream.target.name)) })),
  );
}

/**
 * The tables where two runs at once could leave the older copy of a record. History and
 * attachments never change, and the target itself keeps the newer of two versioned references.
 */
export function claimsOf(placements: Placement[]): string[] {
  const needsClaim = ({ kind, target }: Stream) =>
    kind === 'records' || (kind === 'references' && target.version.length === 0);
  return placements.filter(({ stream }) => needsClaim(stream)).map(({ location }) => location);
}

export function refuseArchiveTables(placements: Placement[]): void {
  const reserved = placements.find(({ location }) => /\.shareline_archive(_\w+)?$/.test(location));
  if (!reserved) return;
  throw new SharelineError('conflict', `${reserved.stream.target.name} is kept for archives.`, {
    remedy: 'Set targetTable to another name.',
  });
}

export async function refuseCopyOntoItself(source: Connector, placements: Placement[]) {
  for (const { stream } of placements) {
    const origin = await source.target?.locate(stream.table.name);
    if (placements.some(({ location }) => location === origin?.location)) {
      throw new SharelineError(
        'conflict',
        `The share would write to its own source, ${stream.table.name}.`,
        {
          remedy: 'Choose another target, or set targetTable.',
        },
      );
    }
  }
}

/** Records who fills each target table, and refuses one that another source has filled. */
export async function takeOwnership(
  db: Database,
  placements: Placement[],
  source: { sourceId: string; sourceAddress: string },
  allowMerge: boolean,
): Promise<void> {
  const owners = await db.targetTable.findMany({
    where: { location: { in: placements.filter(({ empty }) => !empty).map((at) => at.location) } },
  });
  const newOwners: typeof owners = [];
  for (const { stream, location } of placements) {
    const owner = [...owners, ...newOwners].find((known) => known.location === location);
    if (!owner) {
      newOwners.push({ location, ...source, sourceTable: stream.table.name });
      continue;
    }
    const sameSystem =
      owner.sourceId === source.sourceId || owner.sourceAddress === source.sourceAddress;
    if (allowMerge || (sameSystem && owner.sourceTable === stream.table.name)) continue;
    const message = `The target table ${stream.target.name} holds ${owner.sourceTable} from ${owner.sourceAddress}, not ${stream.table.name} from ${source.sourceAddress}.`;
    throw new SharelineError('conflict', message, {
      remedy: 'Set targetTable to another name, or set allowMerge if both belong in one table.',
    });
  }
  for (const owner of newOwners) {
    const where = { location: owner.location };
    await db.targetTable.upsert({ where, create: owner, update: owner });
  }
}

/** Matches the tallies of runs that left rows in a table which is now empty or gone. */
export function lostRows(placements: Placement[]) {
  return {
    location: { in: placements.filter(({ empty }) => empty).map(({ location }) => location) },
    OR: (['written', 'unchanged', 'existing', 'superseded'] as const).map((count) => ({
      [count]: { gt: 0 },
    })),
  };
}

/** Once a table has been emptied, no earlier run into it is a baseline for sending only updates. */
export async function forgetLostBaselines(db: Database, placements: Placement[]): Promise<void> {
  const lost = await db.runTally.findMany({
    where: { ...lostRows(placements), run: { settledAt: { not: null } } },
    distinct: 'location',
  });
  if (lost.length === 0) return;
  await db.run.updateMany({
    where: { tallies: { some: { location: { in: lost.map(({ location }) => location) } } } },
    data: { settledAt: null },
  });
}
