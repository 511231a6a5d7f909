import type { Source } from '@/engine/connectors/connector';
import { Batch } from '@/engine/data/batch';
import type { Branch } from '@/engine/data/bundle';
import { type Plan, streamAt } from '@/engine/plan/plan';
import type { Task } from '@/engine/runs/kind';
import { countOf } from '@/engine/runs/log';
import { type Bundles, mostRelatedRows, readBundles, TooManyRows } from './read-bundles';

const recordsPerGroup = 500;

/** A page's bundles, in groups that fit in memory. A record that does not fit even alone fails. */
export async function* bundleGroups(
  task: Task<Plan>,
  source: Source,
  branches: Branch[],
  page: Batch,
  size = branches.length > 0 ? recordsPerGroup : page.size,
): AsyncGenerator<Bundles & { records: Batch }> {
  const { table } = streamAt(task.run.plan, task.work.stream);
  for (let start = 0; start < page.size; start += size) {
    const records = new Batch(page.columns, page.rows.slice(start, start + size));
    try {
      yield { records, ...(await readBundles(source, table, branches, records, task.signal)) };
    } catch (error) {
      if (!(error instanceof TooManyRows)) throw error;
      const cause = `More than ${countOf(mostRelatedRows, 'row')} hang on the record.`;
      if (records.size === 1) failAll(task, records, cause);
      else yield* bundleGroups(task, source, branches, records, Math.ceil(records.size / 2));
    }
  }
}

export function failAll(
  { run, work: { stream }, outbox }: Task<Plan>,
  records: Batch,
  cause: string,
) {
  const failed = records.keys(streamAt(run.plan, stream).table.key).map((key) => ({ key, cause }));
  outbox.note({ stream, read: failed.length, failed });
}
