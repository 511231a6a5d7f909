import { messageShape } from '@/engine/archive/versions';
import type { RestoreConfig } from '@/engine/config/restore';
import { restoreConfig } from '@/engine/config/stored';
import type { Table } from '@/engine/data/table';
import type { Engine } from '@/engine/engine';
import type { Stream } from '@/engine/plan/plan';
import { instanceRelations } from '@/engine/plan/related-streams';
import { place, takeOwnership } from '@/engine/plan/target-tables';
import { admitToTarget } from '@/engine/runs/admit';
import { claimTables } from '@/engine/runs/claims';
import type { Start } from '@/engine/runs/kind';
import { countOf } from '@/engine/runs/log';
import type { OpenRun, PlannedRun } from '@/engine/runs/open-run';
import { isRestored, type RestorePlan } from './plan';
import { resolveRestore } from './resolve';

export async function begin(engine: Engine, run: OpenRun): Promise<Start<RestorePlan>> {
  const { config, store, archive, asOfRun, condition } = await resolveRestore(run);
  const { table } = archive;
  const leftOut = leftOutBy(config);
  const shapes = (await store.shapes(archive.id)).filter((shape) => isRestored(shape, leftOut));
  const tables: RestorePlan['tables'] = {};
  for (const held of [table, ...shapes]) tables[held.name] ??= await nameAtDestination(run, held);

  const target = messageShape(tables[table.name] ?? table.name, table.key);
  const stream: Stream = { kind: 'records', table, condition, target };
  await claim(engine, run, Object.values(tables));
  const placements = await place(run.target, [stream]);
  if (run.to.address !== archive.source && !run.to.source.isInstance) {
    const tenancy = { sourceAddress: archive.source, allowMerge: false, mayAdopt: true };
    await takeOwnership(engine.db, placements, tenancy);
  }
  const losses = await admitToTarget(engine, run, Object.values(tables), config.acceptLosses);

  const discarded = [];
  for (const [name, at] of Object.entries(tables)) {
    if (await run.target.discards?.(at, Object.values(tables))) discarded.push(name);
  }

  const [{ total, ranges }, damagedRuns] = await Promise.all([
    store.split(archive.id, asOfRun, run.from.source.parallelism * 2),
    store.damagedRuns(archive.id, asOfRun),
  ]);
  return {
    plan: {
      sourceAddress: run.from.address,
      targetAddress: run.to.address,
      streams: [stream],
      insertOnly: !config.overwrite,
      acceptLosses: config.acceptLosses,
      acceptHiddenRows: false,
      filteredTables: [],
      // A record may refer to one that comes later, or that another task restores.
      retriesFailures: true,
      archiveId: archive.id,
      asOfRun,
      isNarrowed: config.condition !== '',
      tables,
      leftOut: [...leftOut, ...discarded],
      damagedRuns,
    },
    work: ranges.map((range) => ({ stream: 0, action: 'copy', range })),
    tallies: placements.map(({ location }) => ({
      location,
      expected: config.condition ? undefined : total,
    })),
    log: [
      `The archive ${archive.name} holds ${countOf(total, 'record')} as of its run ${asOfRun}.`,
      ...losses,
    ],
  };
}

export async function resume(engine: Engine, run: PlannedRun<RestorePlan>): Promise<void> {
  await claim(engine, run, Object.values(run.plan.tables));
  await admitToTarget(
    engine,
    run,
    Object.values(run.plan.tables),
    restoreConfig(run.share).acceptLosses,
  );
}

export function leftOutBy(config: RestoreConfig): string[] {
  return instanceRelations.filter(({ option }) => !config[option]).map(({ table }) => table);
}

/** A database that lacks the source's schema takes the table in its default one. */
export async function nameAtDestination(
  { target }: Pick<OpenRun, 'target'>,
  { name, bareName }: Pick<Table, 'name' | 'bareName'>,
): Promise<string> {
  return name === bareName || (await target.locate(name)).exists ? name : bareName;
}

async function claim({ db }: Engine, run: OpenRun, tables: string[]): Promise<void> {
  const places = await Promise.all(tables.map((table) => run.target.locate(table)));
  await claimTables(
    db,
    run.runId,
    places.map(({ location }) => location),
  );
}
