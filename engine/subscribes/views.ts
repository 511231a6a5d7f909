import { notFound } from '@/engine/config/kinds';
import { subscribeConfig } from '@/engine/config/stored';
import type { Database } from '@/engine/store/database';
import type { Prisma } from '@/engine/store/generated/client';

export async function subscribeViews(db: Database, where?: Prisma.SubscribeWhereInput) {
  const rows = await db.subscribe.findMany({
    where,
    orderBy: { name: 'asc' },
    include: { connection: true },
  });
  return rows.map((row) => ({
    name: row.name,
    config: subscribeConfig(row),
    updatedAt: row.updatedAt,
  }));
}

export async function subscribeView(db: Database, name: string) {
  return (await subscribeViews(db, { name }))[0] ?? notFound('subscribe', name);
}
