import type { Engine } from '@/engine/engine';
import { summarizeRun, withTallies } from '@/engine/runs/summary';
import type { Database } from '@/engine/store/database';
import type { Prisma } from '@/engine/store/generated/client';
import { isWritable } from './connection';
import type { ConnectionTest } from './connection-tests';
import { addressOf, splitSecrets } from './credentials';
import { notFound } from './kinds';
import { queueConfig, revealConnection, shareConfig, withEnds } from './stored';

// What the API shows of each item. `config` is what a form starts from, and never has a secret.

const orderBy = { name: 'asc' } as const;
const names = { select: { name: true }, orderBy } as const;

export async function connectionViews({ db, vault }: Engine, where?: Prisma.ConnectionWhereInput) {
  const rows = await db.connection.findMany({
    where,
    orderBy,
    include: { queues: names, shares: names },
  });
  return rows.map((row) => {
    const revealed = revealConnection(vault, row);
    const { secrets, rest: config } = splitSecrets(revealed);
    return {
      name: row.name,
      type: config.type,
      config,
      address: addressOf(revealed),
      secretsSet: Object.keys(secrets),
      writable: isWritable(config),
      lastTest: row.lastTest as ConnectionTest | null,
      /** The queues that deliver to it, and the shares that read from it. */
      queues: row.queues.map(({ name }) => name),
      shares: row.shares.map(({ name }) => name),
      demo: row.demo,
      updatedAt: row.updatedAt,
    };
  });
}

export async function queueViews(db: Database, where?: Prisma.QueueWhereInput) {
  const [rows, backlogs] = await Promise.all([
    db.queue.findMany({ where, orderBy, include: { target: true, shares: names } }),
    db.storedBatch.groupBy({
      by: ['queueId'],
      where: { queue: where },
      _sum: { messages: true, size: true },
      _min: { storedAt: true },
    }),
  ]);
  return rows.map((row) => {
    const backlog = backlogs.find(({ queueId }) => queueId === row.id);
    return {
      name: row.name,
      config: queueConfig(row),
      paused: row.paused,
      backlog: {
        messages: backlog?._sum.messages ?? 0,
        bytes: backlog?._sum.size ?? 0,
        oldestAt: backlog?._min.storedAt ?? null,
      },
      shares: row.shares.map(({ name }) => name),
      demo: row.demo,
      updatedAt: row.updatedAt,
    };
  });
}

export async function shareViews(db: Database, where?: Prisma.ShareWhereInput) {
  const [rows, newest] = await Promise.all([
    db.share.findMany({ where, orderBy, include: withEnds }),
    db.run.groupBy({ by: ['shareId', 'status'], where: { share: where }, _max: { id: true } }),
  ]);
  const runs = await db.run.findMany({
    where: { id: { in: newest.flatMap(({ _max }) => _max.id ?? []) } },
    orderBy: { id: 'desc' },
    include: withTallies,
  });
  return rows.map((row) => {
    const own = runs.filter(({ shareId }) => shareId === row.id).map(summarizeRun);
    return {
      name: row.name,
      config: shareConfig(row),
      sourceType: row.source.type,
      target: row.queue.target.name,
      latestRun: own[0] ?? null,
      lastCompletedRun: own.find(({ status }) => status === 'completed') ?? null,
      demo: row.demo,
      updatedAt: row.updatedAt,
    };
  });
}

export async function connectionView(engine: Engine, name: string) {
  return (await connectionViews(engine, { name }))[0] ?? notFound('connection', name);
}

export async function queueView(db: Database, name: string) {
  return (await queueViews(db, { name }))[0] ?? notFound('queue', name);
}

export async function shareView(db: Database, name: string) {
  return (await shareViews(db, { name }))[0] ?? notFound('share', name);
}
