import type { Database, Transaction } from '@/engine/store/database';
import type { Actor } from './actor';

/**
 * Notes who did what, such as `share.updated`, to which thing. Pass the transaction that makes
 * the change, so that neither happens alone. `detail` is a phrase with no secret or record in it.
 */
export async function recordAudit(
  db: Database | Transaction,
  actor: Pick<Actor, 'name'>,
  action: `${string}.${string}`,
  subject: string,
  detail?: string,
): Promise<void> {
  await db.auditEntry.create({ data: { actor: actor.name, action, subject, detail } });
}

interface AuditQuery {
  search?: string;
  /** The `next` of the page before. */
  before?: number;
  limit: number;
}

/** Newest first. */
export async function readAudit(db: Database, { search, before, limit }: AuditQuery) {
  const matches = { contains: search?.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' } as const;
  const found = await db.auditEntry.findMany({
    where: {
      id: { lt: before },
      OR: search ? [{ actor: matches }, { action: matches }, { subject: matches }] : undefined,
    },
    orderBy: { id: 'desc' },
    take: limit + 1,
  });
  const entries = found.slice(0, limit);
  return { entries, next: found.length > limit ? entries.at(-1)?.id : undefined };
}
