import { shareConfig } from '@/engine/config/stored';
import type { Engine } from '@/engine/engine';
import { SharelineError } from '@/engine/errors';
import { divide } from '@/engine/plan/divide';
import { type Draft, draftPlan } from '@/engine/plan/draft';
import { chooseScope } from '@/engine/plan/incremental';
import type { Plan } from '@/engine/plan/plan';
import { rangeOfFirst } from '@/engine/plan/row-limit';
import {
  claimsOf,
  forgetLostBaselines,
  lostRows,
  place,
  type Placement,
  refuseArchiveTables,
  refuseCopyOntoItself,
  takeOwnership,
} from '@/engine/plan/target-tables';
import { admitToTarget } from '@/engine/runs/admit';
import { claimTables } from '@/engine/runs/claims';
import type { Start } from '@/engine/runs/kind';
import { countOf, logRun } from '@/engine/runs/log';
import type { OpenRun, PlannedRun } from '@/engine/runs/open-run';

export async function begin(
  engine: Engine,
  run: OpenRun,
  signal: AbortSignal,
): Promise<Start<Plan>> {
  const config = shareConfig(run.share);
  const { source } = run.from;
  const draft = await draftPlan(config, run);
  const { selection } = draft;
  const placements = await secureTargets(engine, run, draft.plan);
  const { plan, baseline, log } = await chooseScope(engine.db, run.share.id, source, draft);

  const range = config.limit
    ? await rangeOfFirst(source, selection, config.limit, signal)
    : undefined;
  const [{ work, expected }] = await Promise.all([
    divide(source, plan, { range, among: selection.among }),
    prepareTargets(engine, run, plan),
  ]);
  const tallies = placements.map(({ location }, stream) => ({
    location,
    expected: expected[stream],
  }));
  return { plan, work, tallies, baseline, log: [...log, ...describeStart(draft, expected)] };
}

export async function resume(engine: Engine, run: PlannedRun): Promise<void> {
  const placements = await secureTargets(engine, run, run.plan);
  const where = { runId: run.runId, ...lostRows(placements) };
  const lost = await engine.db.runTally.findFirst({ where });
  if (lost) {
    const message = `${lost.targetTable} was emptied after this run wrote to it.`;
    throw new SharelineError('conflict', message, { remedy: 'Run the share again.' });
  }
  await prepareTargets(engine, run, run.plan);
}

/** Makes sure that this run, and only this run, may write to its target tables. */
export async function secureTargets(
  { db }: Engine,
  run: OpenRun,
  plan: Plan,
): Promise<Placement[]> {
  const intended = await place(run.target, plan.streams);
  refuseArchiveTables(intended);
  await refuseCopyOntoItself(run.from, intended);
  await claimTables(db, run.runId, claimsOf(intended));
  // The run that held a claim until now may have filled its table in the meantime.
  const placements = await place(run.target, plan.streams);
  const source = { sourceId: run.share.sourceId, sourceAddress: plan.sourceAddress };
  await takeOwnership(db, placements, source, shareConfig(run.share).allowMerge);
  await forgetLostBaselines(db, placements);
  return placements;
}

export async function prepareTargets(engine: Engine, run: OpenRun, plan: Plan) {
  const { db } = engine;
  const { runId, target } = run;
  const tables = plan.streams.map((stream) => stream.target.name);
  await logRun(
    db,
    runId,
    'warning',
    ...(await admitToTarget(engine, run, tables, plan.acceptLosses ?? false)),
  );
  for (const stream of plan.streams) {
    await logRun(db, runId, 'info', ...(await target.prepare(stream.target)));
  }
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
