import type { ArchivePlan } from '@/engine/archive/plan';
import { readArchive } from '@/engine/archive/read-archive';
import type { ArchiveStore } from '@/engine/connectors/archive-store';
import type { PurgeResult } from '@/engine/connectors/purger';
import { type Bundle, cellOf, type Member } from '@/engine/data/bundle';
import type { Key } from '@/engine/data/table';

export interface Verified {
  bundles: Bundle[];
  damaged: PurgeResult['failed'];
}

const isAttachment = ({ shape }: Member) => shape.role === 'attachments';
const idOf = (attachment: Member) => cellOf(attachment, 'sys_id') ?? '';

function flawOf({ record, related }: Bundle, sizes: Map<string, number>): string | undefined {
  const lacking = related
    .filter(isAttachment)
    .find((file) => String(sizes.get(idOf(file)) ?? 0) !== cellOf(file, 'size_bytes'));
  if (lacking) return `The archive does not hold the whole of attachment ${idOf(lacking)}.`;
  const { shape } = related.find(({ shape }) => shape.missing.length > 0) ?? record;
  if (shape.missing.length === 0) return undefined;
  return `The archive does not hold ${shape.missing.join(', ')} of ${shape.name}.`;
}

/** What a restore as of the run would give for `keys`, read back now and checked to be whole. */
export async function* readVerified(
  store: ArchiveStore,
  { archiveId, runNumber }: Pick<ArchivePlan, 'archiveId' | 'runNumber'>,
  keys: Key[],
): AsyncGenerator<Verified> {
  let unread = keys.length;
  for await (const { found, damaged } of readArchive(store, archiveId, {
    asOfRun: runNumber,
    keys,
  })) {
    const attachments = found.flatMap(({ bundle }) => bundle.related.filter(isAttachment));
    const sizes = await store.verifiedSizes(archiveId, attachments.map(idOf));
    unread -= found.length + damaged.length;
    const verified: Verified = { bundles: [], damaged };
    for (const { bundle } of found) {
      const cause = flawOf(bundle, sizes);
      if (cause) verified.damaged.push({ key: bundle.key, cause });
      else verified.bundles.push(bundle);
    }
    yield verified;
    if (unread === 0) return;
  }
}
