import { readableColumns, readBundles } from '@/engine/archive/read-bundles';
import type { Source } from '@/engine/connectors/connector';
import type { Coverage } from '@/engine/connectors/purger';
import { Batch } from '@/engine/data/batch';
import type { Bundle } from '@/engine/data/bundle';
import type { Key } from '@/engine/data/table';

/** The bundles of those of `keys` that match now, read by the code that archives them. */
export async function currentBundles(
  source: Source,
  { selection, branches }: Coverage,
  keys: Key[],
): Promise<Bundle[]> {
  const { table } = selection;
  const columns = readableColumns(table);
  const among = { columns: table.key, values: keys };
  const pages: Batch['rows'][] = [];
  for await (const { batch } of source.read({ ...selection, among }, columns)) {
    pages.push(batch.rows);
  }
  return (await readBundles(source, table, branches, new Batch(columns, pages.flat()))).bundles;
}
