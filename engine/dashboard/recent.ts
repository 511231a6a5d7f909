import { summarizeRun, withTallies } from '@/engine/runs/summary';
import type { Database } from '@/engine/store/database';
import { Prisma } from '@/engine/store/generated/client';

const mostShown = 50;

export const recentQuery = Prisma.sql`
  SELECT share.name, share.settings ->> 'table' AS "table", share.demo, latest.id AS "runId"
  FROM "Share" share LEFT JOIN LATERAL (
    SELECT id, "createdAt" FROM "Run"
    -- With a plain equality, the planner may walk back through the runs of every share.
    WHERE "shareId" >= share.id AND "shareId" <= share.id AND kind = 'archive'
    ORDER BY "shareId" DESC, id DESC LIMIT 1
  ) latest ON true
  WHERE share.kind = 'archive'
  ORDER BY coalesce(latest."createdAt", share."createdAt") DESC, share.name
  LIMIT ${mostShown}`;

/** The archives that last ran or, if they never have, were last created. */
export async function recentArchives(db: Database) {
  const archives =
    await db.$queryRaw<{ name: string; table: string; demo: boolean; runId: number | null }[]>(
      recentQuery,
    );
  const runs = await db.run.findMany({
    where: { id: { in: archives.flatMap(({ runId }) => runId ?? []) } },
    include: withTallies,
  });
  return archives.map(({ runId, ...archive }) => {
    const run = runs.find(({ id }) => id === runId);
    return { ...archive, latestRun: run ? summarizeRun(run) : null };
  });
}
