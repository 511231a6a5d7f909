import type { Actor } from '@/engine/access/actor';
import { recordAudit } from '@/engine/access/audit';
import { SharelineError } from '@/engine/errors';
import { unfinishedStatuses } from '@/engine/runs/status';
import type { Database, Transaction } from '@/engine/store/database';
import { type Kind, notFound } from './kinds';
import { lockConfiguration } from './snapshot';

const names = { select: { name: true }, orderBy: { name: 'asc' } } as const;

export function removeConnection(db: Database, actor: Actor, name: string): Promise<void> {
  return remove(db, actor, 'connection', name, async (tx) => {
    const { queues, shares } =
      (await tx.connection.findUnique({
        where: { name },
        select: { queues: names, shares: names },
      })) ?? notFound('connection', name);
    refuseIfUsed('connection', name, [...users('queue', queues), ...users('share', shares)]);
    await tx.connection.delete({ where: { name } });
  });
}

export function removeQueue(db: Database, actor: Actor, name: string): Promise<void> {
  return remove(db, actor, 'queue', name, async (tx) => {
    const batches = { select: { runId: true }, take: 1 } as const;
    const queue =
      (await tx.queue.findUnique({ where: { name }, select: { shares: names, batches } })) ??
      notFound('queue', name);
    const waiting = queue.batches.map(({ runId }) => `messages from run ${runId}`);
    refuseIfUsed('queue', name, [...users('share', queue.shares), ...waiting]);
    await tx.queue.delete({ where: { name } });
  });
}

/** Its runs go with it. What they wrote to the target stays. */
export function removeShare(db: Database, actor: Actor, name: string): Promise<void> {
  return remove(db, actor, 'share', name, async (tx) => {
    const run = await tx.run.findFirst({
      where: { share: { name }, status: { in: unfinishedStatuses } },
    });
    if (run) {
      throw new SharelineError('conflict', `Run ${run.id} of "${name}" is unfinished.`, {
        remedy: 'Let it finish, or cancel it, before you delete the share.',
      });
    }
    const { count } = await tx.share.deleteMany({ where: { name } });
    if (count === 0) notFound('share', name);
  });
}

function remove(
  db: Database,
  actor: Actor,
  kind: Kind,
  name: string,
  work: (tx: Transaction) => Promise<void>,
) {
  return db.$transaction(async (tx) => {
    await lockConfiguration(tx);
    await work(tx);
    await recordAudit(tx, actor, `${kind}.deleted`, name);
  });
}

function users(kind: Kind, items: { name: string }[]): string[] {
  return items.map(({ name }) => `the ${kind} "${name}"`);
}

function refuseIfUsed(kind: Kind, name: string, usedBy: string[]): void {
  if (usedBy.length === 0) return;
  const shown = usedBy.length > 10 ? [...usedBy.slice(0, 9), `${usedBy.length - 9} more`] : usedBy;
  const list = new Intl.ListFormat('en-GB').format(shown);
  throw new SharelineError('conflict', `The ${kind} "${name}" is used by ${list}.`, {
    remedy: 'Change or delete what uses it first.',
  });
}
