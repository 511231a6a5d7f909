import { hostname } from 'node:os';
import type { Database } from '@/engine/store/database';

/** Judged by the database's clock, which every process shares. */
export function liveWorkers(db: Database): Promise<{ host: string; pid: number }[]> {
  return db.$queryRaw`SELECT host, pid FROM "Worker" WHERE "seenAt" > now() - interval '10 seconds'`;
}

export async function reportAlive(db: Database, id: string): Promise<void> {
  await db.$executeRaw`
    WITH departed AS (
      DELETE FROM "Worker" WHERE id <> ${id} AND "seenAt" < now() - interval '1 hour')
    INSERT INTO "Worker" (id, host, pid, "seenAt") VALUES (${id}, ${hostname()}, ${process.pid}, now())
    ON CONFLICT (id) DO UPDATE SET "seenAt" = now()`;
}

export async function reportGone(db: Database, id: string): Promise<void> {
  await db.worker.deleteMany({ where: { id } });
}
