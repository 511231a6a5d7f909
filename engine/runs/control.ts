import type { Actor } from '@/engine/access/actor';
import { recordAudit } from '@/engine/access/audit';
import { notFound } from '@/engine/config/kinds';
import type { Key } from '@/engine/data/table';
import type { Engine } from '@/engine/engine';
import { SharelineError } from '@/engine/errors';
import { loadPlan, type Plan, streamAt, workAmong } from '@/engine/plan/plan';
import type { Transaction } from '@/engine/store/database';
import type { Run, RunStatus } from '@/engine/store/generated/client';
import { addWork } from './checkpoint';
import { concludeRuns } from './conclude';
import { logRun } from './log';
import { unfinishedStatuses } from './status';
import { wakeWorkers } from './wake';

/** Queues a run of the share. One that has not read anything yet serves every request meanwhile. */
export async function requestRun(engine: Engine, actor: Actor, shareName: string): Promise<number> {
  const runId = await engine.db.$transaction(async (tx) => {
    const [share] = await tx.$queryRaw<{ id: string }[]>`
      SELECT id FROM "Share" WHERE name = ${shareName} FOR NO KEY UPDATE`;
    if (!share) notFound('share', shareName);
    const waiting = await tx.run.findFirst({
      where: {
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
        data: { shareId: share.id, startedBy: actor.name, tasks: { create: {} } },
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
    data: { status: 'queued', error: null, finishedAt: null },
  });
}

/** Failed records are read from the source again, so a retry never sends an outdated copy. */
async function requeueFailures(tx: Transaction, runId: number, plan: Plan): Promise<number> {
  const groups = await tx.$queryRaw<{ stream: number; keys: string[] }[]>`
    WITH retried AS (DELETE FROM "FailedRecord" WHERE "runId" = ${runId} RETURNING stream, key)
    SELECT stream, array_agg(key) AS keys FROM retried GROUP BY stream`;
  await tx.$executeRaw`
    UPDATE "RunTally" SET read = read - failed, failed = 0 WHERE "runId" = ${runId}`;
  for (const group of groups) {
    const keys = group.keys.map((key) => JSON.parse(key) as Key);
    const { stream, values } = atSource(plan, group.stream, keys);
    const columns = streamAt(plan, stream).table.key;
    await addWork(tx, runId, workAmong(plan, { stream, action: 'retry' }, { columns, values }));
  }
  return groups.length;
}

/** A part of an attachment's content can only be read again with the whole attachment. */
function atSource(plan: Plan, stream: number, keys: Key[]): { stream: number; values: Key[] } {
  if (streamAt(plan, stream).kind !== 'attachment-content') return { stream, values: keys };
  const attachments = new Set(keys.flatMap((key) => key.slice(0, 1)));
  return {
    stream: plan.streams.findIndex(({ kind }) => kind === 'attachments'),
    values: [...attachments].map((id) => [id]),
  };
}
