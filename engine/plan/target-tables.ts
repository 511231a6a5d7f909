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

interface Tenancy {
  sourceAddress: string;
  /** Whether the run may write beside rows from another source. */
  allowMerge: boolean;
  /** Whether it may write beside rows that Shareline did not write. */
  mayAdopt: boolean;
}

/** Records which source fills each target table, and refuses one that holds other rows. */
export async function takeOwnership(
  db: Database,
  placements: Placement[],
  tenancy: Tenancy,
): Promise<void> {
  const { sourceAddress, allowMerge, mayAdopt } = tenancy;
  const filled = placements.filter(({ empty }) => !empty).map(({ location }) => location);
  const owners = await db.targetTable.findMany({ where: { location: { in: filled } } });
  const newOwners: typeof owners = [];
  for (const { stream, location, empty } of placements) {
    const sourceTable = stream.table.name;
    const owner = [...owners, ...newOwners].find((known) => known.location === location);
    const isOurs = owner?.sourceAddress === sourceAddress && owner.sourceTable === sourceTable;
    if (!allowMerge && (owner ? !isOurs : !empty && !mayAdopt)) {
      const held = owner
        ? `${owner.sourceTable} from ${owner.sourceAddress}`
        : 'rows that Shareline did not write';
      const message = `The target table ${stream.target.name} holds ${held}, which ${sourceTable} from ${sourceAddress} could overwrite.`;
      throw new SharelineError('conflict', message, {
        remedy:
          'Set targetTable to another name, or have an admin set allowMerge if both belong in one table.',
      });
    }
    // After a merge the table is the latest source's, so one that has only moved needs it just once.
    if (!isOurs && (owner || empty || allowMerge)) {
      newOwners.push({
        location,
        sourceAddress,
        sourceTable,
        merged: !empty || owner !== undefined,
      });
    }
  }
  for (const owner of newOwners) {
    const where = { location: owner.location };
    await db.targetTable.upsert({ where, create: owner, update: owner });
  }
}
