import { notFound } from '@/engine/config/kinds';
import { hazardOf } from '@/engine/config/rights';
import { scheduleConfig, withMembers } from '@/engine/config/stored';
import { summarizeRun, withTallies } from '@/engine/runs/summary';
import type { Database } from '@/engine/store/database';
import type { Prisma, RunStatus } from '@/engine/store/generated/client';
import { nextTimes } from './calendar';

const withSteps = {
  steps: {
    orderBy: { position: 'asc' },
    include: { share: { select: { name: true, kind: true } }, run: { include: withTallies } },
  },
} satisfies Prisma.ExecutionInclude;

type ExecutionWithSteps = Prisma.ExecutionGetPayload<{ include: typeof withSteps }>;

/** An execution is as good as its worst step. */
const worstFirst = ['running', 'paused', 'queued', 'failed', 'incomplete', 'cancelled'] as const;

function statusOf({ steps }: ExecutionWithSteps): RunStatus {
  const all = steps.map(({ run, skipped }) => run?.status ?? (skipped ? 'cancelled' : 'queued'));
  return worstFirst.find((status) => all.includes(status)) ?? 'completed';
}

function executionView(execution: ExecutionWithSteps) {
  const { id, dueAt, startedBy, startedAt, finishedAt, steps } = execution;
  return {
    id,
    status: statusOf(execution),
    /** One of these two says why it began. */
    dueAt,
    startedBy,
    startedAt,
    finishedAt,
    steps: steps.map(({ share, run, skipped }) => ({
      ...share,
      skipped,
      run: run && summarizeRun(run),
    })),
  };
}

/** Newest first. `before` is the `next` of the page before. */
export async function listExecutions(db: Database, name: string, limit: number, before?: number) {
  const { id } = (await db.schedule.findUnique({ where: { name } })) ?? notFound('schedule', name);
  const found = await db.execution.findMany({
    where: { scheduleId: id, id: { lt: before } },
    orderBy: { id: 'desc' },
    take: limit + 1,
    include: withSteps,
  });
  const executions = found.slice(0, limit).map(executionView);
  return { executions, next: found.length > limit ? executions.at(-1)?.id : undefined };
}

export async function scheduleViews(db: Database, where?: Prisma.ScheduleWhereInput) {
  const [rows, newest] = await Promise.all([
    db.schedule.findMany({ where, orderBy: { name: 'asc' }, include: withMembers }),
    db.execution.groupBy({ by: ['scheduleId'], where: { schedule: where }, _max: { id: true } }),
  ]);
  const executions = await db.execution.findMany({
    where: { id: { in: newest.flatMap(({ _max }) => _max.id ?? []) } },
    include: withSteps,
  });
  return rows.map((row) => {
    const config = scheduleConfig(row);
    const latest = executions.find(({ scheduleId }) => scheduleId === row.id);
    const from = new Date(Math.max(Date.now(), row.nextAt?.getTime() ?? 0));
    return {
      name: row.name,
      config,
      /** The first is in the past while it waits for a worker, or for an execution to end. */
      nextTimes: row.nextAt ? [row.nextAt, ...nextTimes(config, from, 4)] : [],
      purges: row.members.some(({ share }) => hazardOf(share.settings)),
      latestExecution: latest ? executionView(latest) : null,
      demo: row.demo,
      updatedAt: row.updatedAt,
    };
  });
}

export async function scheduleView(db: Database, name: string) {
  return (await scheduleViews(db, { name }))[0] ?? notFound('schedule', name);
}
