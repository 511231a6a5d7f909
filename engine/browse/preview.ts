import type { Connector } from '@/engine/connectors/connector';
import { checkShare, type ShareSelection } from '@/engine/plan/check-share';
import { findFamily, sharedShape } from '@/engine/plan/record-streams';
import { readSample } from './rows';

/** How many records a share selects, and the first of them as its own table would receive them. */
export async function previewShare(from: Connector, config: ShareSelection, rows: number) {
  const { source } = from;
  const share = await checkShare(config, from);
  const { selection } = await findFamily(source, share);
  const { name, columns } = sharedShape(share, selection.table);
  const limit = config.limit ?? Infinity;
  const [matches, sample] = await Promise.all([
    source.count(selection),
    rows > 0 ? readSample(source, selection, columns, Math.min(rows, limit)) : undefined,
  ]);
  return { count: Math.min(matches, limit), targetTable: name, sample };
}
