import type { Change } from '@/engine/config/changes';
import { membersOf, type ScheduleConfig } from '@/engine/config/schedule';
import type { Transaction } from '@/engine/store/database';
import { nextTime } from './calendar';

export async function writeSchedule(
  tx: Transaction,
  { config, current, changedFields }: Change<ScheduleConfig>,
  demo: boolean,
): Promise<void> {
  const { name, when, timeZone, atOnce, active } = config;
  const names = membersOf(config);
  const create = names.map((name, position) => ({ position, share: { connect: { name } } }));
  const data = { name, settings: { when, timeZone, atOnce, active }, members: { create } };
  const nextAt = active ? nextTime(config, new Date()) : null;
  if (!current) {
    await tx.schedule.create({ data: { ...data, nextAt, demo } });
    return;
  }

  const scheduleId = current.id;
  // Any other edit keeps a time that is due and has not run yet.
  const retimed = ['when', 'timeZone', 'active'].some((field) => changedFields.includes(field));
  await tx.scheduleMember.deleteMany({ where: { scheduleId } });
  await tx.schedule.update({
    where: { id: scheduleId },
    data: { ...data, ...(retimed && { nextAt }) },
  });

  // What was taken out, or switched off, must not start later in an execution that is under way.
  const stillWanted = current.config.active && !active ? [] : names;
  await tx.executionStep.updateMany({
    where: {
      execution: { scheduleId, finishedAt: null },
      runId: null,
      share: { name: { notIn: stillWanted } },
    },
    data: { skipped: true },
  });
}
