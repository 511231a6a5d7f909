import type { Actor } from '@/engine/access/actor';
import { recordAudit } from '@/engine/access/audit';
import { notFound } from '@/engine/config/kinds';
import type { Engine } from '@/engine/engine';
import { SharelineError } from '@/engine/errors';
import { loadPlan } from '@/engine/plan/plan';
import type { Transaction } from '@/engine/store/database';
import type { Prisma, Run, RunStatus } from '@/engine/store/generated/client';
import { concludeRuns } from './conclude';
import { requeueFailures } from './failures';
import { logRun } from './log';
import { unfinishedStatuses } from './status';
import { wakeWorkers } from './wake';

/** Queues a run of the share. One that has not read anything yet serves every request meanwhile. */
export async function requestRun(
  engine: Engine,
  actor: Actor,
  shareName: string,
  special?: { kind: 'compare'; options: Prisma.InputJsonObject },
): Promise<number> {
  const runId = await engine.db.$transaction(async (tx) => {
    const [share] = await tx.$queryRaw<{ id: string; kind: string }[]>`
      SELECT id, kind FROM "Share" WHERE name = ${shareName} FOR NO KEY UPDATE`;
    if (!share) notFound('share', shareName);
    const waiting = special
      ? null
      : await tx.run.findFirst({
          where: {
            kind: share.kind,
            shareId: share.id,
            status: 'queued',
            stopping: null,
            tasks: { every: { work: null, leased: false } },
            plan: null,
          },
        });
    const { id } =
      waiting ??
      (await tx.run.create({
        data: {
          shareId: share.id,
          kind: share.kind,
          ...special,
          startedBy: actor.name,
          tasks: { create: {} },
        },
      }));
    await recordAudit(tx, actor, 'run.started', shareName, `run ${id}`);
    return id;
  });
  wakeWorkers(engine);
  return runId;
}

interface Control {
  /** As the log and the audit trail say it. */
  done: string;
  from: RunStatus[];
  apply(tx: Transaction, run: Run): Promise<unknown>;
}

const controls = {
  pause: {
    done: 'paused',
    from: ['queued', 'running'],
    apply: (tx, { id }) => tx.run.update({ where: { id }, data: { status: 'paused' } }),
  },
  cancel: {
    done: 'cancelled',
    from: unfinishedStatuses,
    apply: (tx, { id }) => tx.run.update({ where: { id }, data: { stopping: 'cancelled' } }),
  },
  resume: { done: 'resumed', from: ['paused', 'failed'], apply: requeue },
  retry: { done: 'retried', from: ['incomplete', 'failed'], apply: requeue },
} satisfies Record<string, Control>;

export type RunAction = keyof typeof controls;

export async function controlRun(engine: Engine, actor: Actor, id: number, action: RunAction) {
  const control: Control = controls[action];
  await engine.db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT FROM "Run" WHERE id = ${id} FOR NO KEY UPDATE`;
    const run = await tx.run.findUnique({ where: { id }, include: { share: true } });
    if (!run) throw new SharelineError('not_found', `There is no run ${id}.`);
    if (run.stopping || !control.from.includes(run.status)) {
      const state = run.stopping ? 'stopping' : run.status;
      throw new SharelineError(
        'conflict',
        `Run ${id} is ${state}, so it cannot be ${control.done}.`,
      );
    }
    await control.apply(tx, run);
    await logRun(tx, id, 'info', `${actor.name} ${control.done} the run.`);
    await recordAudit(tx, actor, `run.${control.done}`, run.share.name, `run ${id}`);
  });
  // With no worker running, nobody else would.
  if (action === 'cancel') await concludeRuns(engine);
  wakeWorkers(engine);
}

/** Sends the run through its start again. A finished one also takes up its failed records. */
async function requeue(tx: Transaction, run: Run): Promise<void> {
  const runId = run.id;
  const plan = run.finishedAt && (await loadPlan(tx, runId));
  const retried = plan ? await requeueFailures(tx, runId, plan) : 0;
  if (run.status === 'incomplete' && retried === 0) {
    throw new SharelineError('conflict', `Run ${runId} has no failed records.`, {
      remedy: 'Run the share again to read rows that were hidden.',
    });
  }
  if ((await tx.runTask.count({ where: { runId, work: null } })) === 0) {
    await tx.runTask.create({ data: { runId } });
  }
  await tx.run.update({
    where: { id: runId },
    data: { status: 'queued', error: null, finishedAt: null, lastFailed: null },
  });
}
