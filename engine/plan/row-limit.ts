import type { Selection, Source } from '@/engine/connectors/connector';
import type { KeyRange } from '@/engine/data/table';
import { pickColumns } from './plan';

/** Turns "the first so many" into a key range, which can be split and resumed like any other. */
export async function rangeOfFirst(
  source: Source,
  selection: Selection,
  limit: number,
  signal: AbortSignal,
): Promise<KeyRange> {
  const { table } = selection;
  const columns = pickColumns(table, table.key);
  let left = limit;
  for await (const { batch } of source.read(selection, columns, { signal, pageSize: limit })) {
    const last = batch.keys(table.key)[left - 1];
    if (last) return { upTo: last };
    left -= batch.size;
  }
  return {};
}
