import { rowsOf } from '@/engine/config/kinds';
import { withMembers } from '@/engine/config/stored';
import type { Database } from '@/engine/store/database';

/** The soonest that a schedule starts archives. A time in the past is one that is waiting. */
export async function nextArchiveRun(db: Database) {
  const schedule = await db.schedule.findFirst({
    where: { nextAt: { not: null }, members: { some: { share: rowsOf.archive } } },
    orderBy: { nextAt: 'asc' },
    include: withMembers,
  });
  if (!schedule?.nextAt) return null;
  const archives = schedule.members.map(({ share }) => share.name);
  return { at: schedule.nextAt, schedule: schedule.name, archives };
}
