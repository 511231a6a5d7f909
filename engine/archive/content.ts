import { createHash } from 'node:crypto';
import type { ArchiveStore } from '@/engine/connectors/archive-store';
import { type Bundle, cellOf, type Member } from '@/engine/data/bundle';
import type { Attachment } from '@/engine/pipeline/attachments';

export function toAttachment(member: Member): Attachment {
  return {
    id: cellOf(member, 'sys_id') ?? '',
    size: cellOf(member, 'size_bytes'),
    hash: cellOf(member, 'hash'),
  };
}

export function attachmentsOf({ related }: Bundle): Attachment[] {
  return related.filter(({ shape }) => shape.role === 'attachments').map(toAttachment);
}

/** Those whose bytes the archive does not hold whole and undamaged, each once. */
export async function lacksContent(
  store: ArchiveStore,
  archiveId: number,
  attachments: Attachment[],
): Promise<Attachment[]> {
  const byId = new Map(attachments.map((attachment) => [attachment.id, attachment]));
  const sizes = await store.verifiedSizes(archiveId, [...byId.keys()]);
  return [...byId.values()].filter(({ id, size }) =>
    size ? String(sizes.get(id) ?? 0) !== size : !sizes.has(id),
  );
}

/** As `lacksContent`, and also reads all the bytes to check them against the source's own hash. */
export async function unsoundContent(
  store: ArchiveStore,
  archiveId: number,
  attachments: Attachment[],
): Promise<Attachment[]> {
  const lacking = await lacksContent(store, archiveId, attachments);
  const unsound = new Map(lacking.map((attachment) => [attachment.id, attachment]));
  for (const attachment of attachments) {
    const { id, hash } = attachment;
    if (!hash || unsound.has(id)) continue;
    const digest = createHash('sha256');
    for await (const part of store.readContent(archiveId, id)) digest.update(part);
    if (digest.digest('hex') !== hash.toLowerCase()) unsound.set(id, attachment);
  }
  return [...unsound.values()];
}
