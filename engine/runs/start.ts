import type { Engine } from '@/engine/engine';
import { SharelineError } from '@/engine/errors';
import { divide } from '@/engine/plan/divide';
import { type Draft, draftPlan } from '@/engine/plan/draft';
import { findBaseline, fingerprint, sinceBaseline } from '@/engine/plan/incremental';
import { type Plan, planFormat } from '@/engine/plan/plan';
import { rangeOfFirst } from '@/engine/plan/row-limit';
import {
  claimsOf,
  forgetLostBaselines,
  lostRows,
  place,
  type Placement,
  refuseCopyOntoItself,
  takeOwnership,
} from '@/engine/plan/target-tables';
import type { Transaction } from '@/engine/store/database';
import { addWork } from './checkpoint';
import { claimTables } from './claims';
import type { Lease } from './lease';
import { countOf, logRun } from './log';
import { type OpenRun, openRun } from './open-run';

/** Takes a queued run to running: a new one is planned, a resumed one picks up its plan. */
export async function startRun(engine: Engine, lease: Lease): Promise<void> {
  const run = await openRun(engine, lease.task.runId);
  await (run.plan ? resume(engine, lease, run, run.plan) : begin(engine, lease, run));
}

async function begin(engine: Engine, lease: Lease, run: OpenRun): Promise<void> {
  const { db } = engine;
  const { runId, config } = run;
  const { source } = run.from;
  const draft = await draftPlan(run);
  const { selection } = draft;
  const placements = await secureTargets(engine, run, draft.plan);
  const settledAt = draft.share.updatedColumn && (await source.settledAt());
  const print = fingerprint(draft.share, draft.plan);
  const plan = await chooseScope(engine, run, draft, print);

  const range = config.limit
    ? await rangeOfFirst(source, selection, config.limit, lease.signal)
    : undefined;
  const [{ work, expected }] = await Promise.all([
    divide(source, plan, { range, among: selection.among }),
    prepareTargets(engine, run, plan),
  ]);

  await db.$transaction(async (tx) => {
    await markRunning(tx, lease, run);
    await tx.run.update({
      where: { id: runId },
      data: { startedAt: new Date(), settledAt, fingerprint: print },
    });
    await tx.runPlan.create({ data: { runId, format: planFormat, content: JSON.stringify(plan) } });
    await tx.runTally.createMany({
      data: placements.map(({ stream: { kind, table, target }, location }, stream) => ({
        runId,
        stream,
        table: table.name,
        targetTable: target.name,
        location,
        related: kind !== 'records',
        expected: expected[stream],
      })),
    });
    await addWork(tx, runId, work);
    await logRun(tx, runId, 'info', ...describeStart(draft, expected));
  });
}

async function resume(engine: Engine, lease: Lease, run: OpenRun, plan: Plan): Promise<void> {
  const placements = await secureTargets(engine, run, plan);
  const where = { runId: run.runId, ...lostRows(placements) };
  const lost = await engine.db.runTally.findFirst({ where });
  if (lost) {
    throw new SharelineError(
      'conflict',
      `${lost.targetTable} was emptied after this run wrote to it.`,
      {
        remedy: 'Run the share again.',
      },
    );
  }
  await prepareTargets(engine, run, plan);
  await engine.db.$transaction((tx) => markRunning(tx, lease, run));
}

/** Makes sure that this run, and only this run, may write to its target tables. */
async function secureTargets({ db }: Engine, run: OpenRun, plan: Plan): Promise<Placement[]> {
  const intended = await place(run.target, plan.streams);
  await refuseCopyOntoItself(run.from, intended);
  await claimTables(db, run.runId, claimsOf(intended));
  // The run that held a claim until now may have filled its table in the meantime.
  const placements = await place(run.target, plan.streams);
  const source = { sourceId: run.share.sourceId, sourceAddress: plan.sourceAddress };
  await takeOwnership(db, placements, source, run.config.allowMerge);
  await forgetLostBaselines(db, placements);
  return placements;
}

async function chooseScope({ db }: Engine, run: OpenRun, draft: Draft, fingerprint: string) {
  const { share, selection, plan } = draft;
  if (!share.updatedColumn) return plan;
  const baseline = await findBaseline(db, share, { shareId: run.share.id, fingerprint });
  if ('reason' in baseline) {
    await logRun(db, run.runId, 'info', `Reading every record, because ${baseline.reason}.`);
    return plan;
  }
  await logRun(db, run.runId, 'info', `Reading what changed since ${baseline.since} UTC.`);
  return sinceBaseline(plan, selection, share.updatedColumn, baseline.since);
}

async function prepareTargets({ db }: Engine, { runId, target }: OpenRun, plan: Plan) {
  for (const stream of plan.streams) {
    await logRun(db, runId, 'info', ...(await target.prepare(stream.target)));
  }
}

async function markRunning(tx: Transaction, lease: Lease, { runId, from }: OpenRun) {
  // The first update locks the run, so the second sees whether it was paused meanwhile.
  await tx.run.update({ where: { id: runId }, data: { parallelism: from.source.parallelism } });
  await tx.run.updateMany({ where: { id: runId, status: 'queued' }, data: { status: 'running' } });
  await lease.advance(tx, undefined);
}

function describeStart({ plan, share }: Draft, expected: (number | undefined)[]): string[] {
  const counts = plan.streams.flatMap(({ table }, stream) => {
    const count = expected[stream];
    return count === undefined ? [] : `${countOf(count, 'record')} to read from ${table.name}.`;
  });
  const withheld = share.selection.table.columns.filter((column) => column.withheld);
  if (withheld.length === 0 || share.config.fields.length > 0) return counts;
  const names = withheld.map(({ name }) => name).join(', ');
  return [...counts, `These fields cannot be copied as columns, and are left out: ${names}.`];
}
