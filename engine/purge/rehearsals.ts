import { createHash } from 'node:crypto';
import type { Actor } from '@/engine/access/actor';
import { recordAudit } from '@/engine/access/audit';
import type { Connector } from '@/engine/connectors/connector';
import { KIT_VERSION } from '@/engine/connectors/servicenow/kit/names';
import type { Table } from '@/engine/data/table';
import type { Database } from '@/engine/store/database';
import type { Connection, PurgeRehearsal } from '@/engine/store/generated/client';

export type RehearsalStep = {
  name: 'create' | 'archive' | 'purge' | 'restore' | 'compare' | 'remove';
  passed: boolean;
  detail: string;
};

export interface Rehearsal {
  passed: boolean;
  at: Date;
  by: string;
  /** As far as it came. */
  steps: RehearsalStep[];
}

export interface RehearsalState {
  needed: boolean;
  /** Why, if it is needed. */
  reason?: string;
  last?: Rehearsal;
}

/** What a rehearsal's proof rests on. A change to any of it locks the purge again. */
function fingerprintOf({ address }: Connector, { columns }: Table): string {
  const fields = columns.map(({ name, type, native }) => `${name} ${type} ${native?.type}`).sort();
  return createHash('sha256')
    .update(JSON.stringify([address, KIT_VERSION, fields]))
    .digest('hex');
}

function toRehearsal({ passed, at, by, steps }: PurgeRehearsal): Rehearsal {
  return { passed, at, by, steps: steps as RehearsalStep[] };
}

/** Null for a source that needs no rehearsal, as it deletes inside a transaction. */
export async function rehearsalState(
  db: Database,
  connectionId: string,
  from: Connector,
  table: Table,
): Promise<RehearsalState | null> {
  if (!from.purger?.createThrowaway) return null;
  const stored = await db.purgeRehearsal.findUnique({
    where: { connectionId_table: { connectionId, table: table.name } },
  });
  const last = stored ? toRehearsal(stored) : undefined;
  const needed = (reason: string) => ({ needed: true, reason, last });
  if (!stored) return needed(`A purge of ${table.name} has not been rehearsed on this instance.`);
  if (!stored.passed) return needed(`The last rehearsal on ${table.name} failed.`);
  if (stored.fingerprint === fingerprintOf(from, table)) return { needed: false, last };
  return needed(
    `The instance’s address, the kit or the fields of ${table.name} have changed since the rehearsal.`,
  );
}

/** Replaces the table's last rehearsal, so one that fails locks the purge again. */
export function saveRehearsal(
  db: Database,
  actor: Actor,
  { connection, from, table }: { connection: Connection; from: Connector; table: Table },
  steps: RehearsalStep[],
): Promise<Rehearsal> {
  const failure = steps.find((step) => !step.passed);
  const id = { connectionId: connection.id, table: table.name };
  const fingerprint = fingerprintOf(from, table);
  const result = { fingerprint, passed: !failure, steps, by: actor.name, at: new Date() };
  return db.$transaction(async (tx) => {
    const outcome = failure ? `failed to ${failure.name}` : 'passed';
    await recordAudit(tx, actor, 'purge.rehearsed', connection.name, `${table.name}: ${outcome}`);
    const where = { connectionId_table: id };
    return toRehearsal(
      await tx.purgeRehearsal.upsert({ where, create: { ...id, ...result }, update: result }),
    );
  });
}
