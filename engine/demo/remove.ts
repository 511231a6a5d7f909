import type { Actor } from '@/engine/access/actor';
import { recordAudit } from '@/engine/access/audit';
import { lockConfiguration } from '@/engine/config/snapshot';
import { SharelineError } from '@/engine/errors';
import type { Database, Transaction } from '@/engine/store/database';
import { dropWarehouse } from './warehouse';

const isDemo = { demo: true };

// What goes with the demo: its own items, and those that cannot exist without them.
const queues = { OR: [isDemo, { target: isDemo }] };
const shares = { OR: [isDemo, { source: isDemo }, { queue: queues }] };

export interface DemoStatus {
  present: boolean;
  /** Users' own items that use the demo's. */
  dependants: { shares: string[]; queues: string[] };
}

export async function readDemoStatus(db: Database | Transaction): Promise<DemoStatus> {
  const names = { select: { name: true }, orderBy: { name: 'asc' } } as const;
  const ownShares = await db.share.findMany({ where: { demo: false, ...shares }, ...names });
  const ownQueues = await db.queue.findMany({ where: { demo: false, ...queues }, ...names });
  const installed = await db.demo.count({ where: { removedAt: null, sandboxUrl: { not: null } } });
  return {
    present: installed > 0,
    dependants: {
      shares: ownShares.map(({ name }) => name),
      queues: ownQueues.map(({ name }) => name),
    },
  };
}

/** The launcher sees the removal and ends the sandbox. Rows in users' own databases stay. */
export async function removeDemo(db: Database, actor: Actor, withDependants: boolean) {
  const { warehouse } = await db.$transaction(async (tx) => {
    await lockConfiguration(tx);
    const { present, dependants } = await readDemoStatus(tx);
    if (!present) throw new SharelineError('not_found', 'There is no demo to remove.');
    const used = new Intl.ListFormat('en-GB').format([
      ...dependants.shares.map((name) => `the share "${name}"`),
      ...dependants.queues.map((name) => `the queue "${name}"`),
    ]);
    if (used && !withDependants) {
      throw new SharelineError('conflict', `The demo is used by ${used}.`, {
        remedy: 'Change or delete what uses it, or set withDependants to delete that too.',
      });
    }
    await tx.share.deleteMany({ where: shares });
    await tx.queue.deleteMany({ where: queues });
    await tx.connection.deleteMany({ where: isDemo });
    await recordAudit(tx, actor, 'demo.removed', 'demo', used ? `with ${used}` : undefined);
    return tx.demo.update({ where: { id: 1 }, data: { removedAt: new Date() } });
  });
  await dropWarehouse(db, warehouse);
}
