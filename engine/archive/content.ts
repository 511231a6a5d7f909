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
