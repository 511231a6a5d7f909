import { type ArchivePlan, storeOf } from '@/engine/archive/plan';
import type { PurgeResult } from '@/engine/connectors/purger';
import type { Bundle } from '@/engine/data/bundle';
import type { Key } from '@/engine/data/table';
import { pickColumns } from '@/engine/plan/plan';
import { everyRecord } from '@/engine/query/condition';
import type { Task } from '@/engine/runs/kind';
import { purgerOf } from './obstacles';

/** The archive hears of each delete before it is made, so that no kill leaves one unrecorded. */
export async function purgeOnRecord(
  task: Task<ArchivePlan>,
  bundles: Bundle[],
): Promise<PurgeResult> {
  const { from, to, plan } = task.run;
  const { purges } = storeOf(to);
  const keys = bundles.map(({ key }) => key);
  await task.outbox.confirm();
  await purges.announce(plan.archiveId, plan.runNumber, keys);
  const result = await purgerOf(from).purge(plan.coverage, bundles);
  if (result.deleted === keys.length) await purges.settle(plan.archiveId, plan.runNumber, keys, []);
  else await settle(task, keys);
  return result;
}

/** Finds out what became of the deletes that a killed worker announced. */
export async function settleInterrupted(task: Task<ArchivePlan>): Promise<void> {
  const { to, plan } = task.run;
  await settle(task, await storeOf(to).purges.unsettled(plan.archiveId, plan.runNumber));
}

/** No restore can write while the run holds the table, so a record that is there was kept. */
async function settle({ run: { from, to, plan } }: Task<ArchivePlan>, keys: Key[]): Promise<void> {
  if (keys.length === 0) return;
  const { table } = plan.coverage.selection;
  const selection = { table, condition: everyRecord, among: { columns: table.key, values: keys } };
  const gone = new Map(keys.map((key) => [JSON.stringify(key), key]));
  const kept: Key[] = [];
  const pages = purgerOf(from).source.read(selection, pickColumns(table, table.key));
  for await (const { batch } of pages) kept.push(...batch.keys(table.key));
  for (const key of kept) gone.delete(JSON.stringify(key));
  await storeOf(to).purges.settle(plan.archiveId, plan.runNumber, [...gone.values()], kept);
}
