import { z } from 'zod';
import { byName, route } from '@/api/route';
import { nameSchema } from '@/engine/config/common';
import { saveSchedule, setScheduleActive } from '@/engine/config/forms';
import { removeSchedule } from '@/engine/config/remove';
import { scheduleSchema, timingSchema } from '@/engine/config/schedule';
import { runScheduleNow } from '@/engine/schedules/advance';
import { previewTimes } from '@/engine/schedules/preview';
import { listExecutions, scheduleView, scheduleViews } from '@/engine/schedules/views';

export const scheduleRoutes = {
  'GET /schedules': route({
    role: 'viewer',
    input: z.object({}),
    handle: (_, { engine }) => scheduleViews(engine.db),
  }),
  'GET /schedules/:name': route({
    role: 'viewer',
    input: byName,
    handle: ({ name }, { engine }) => scheduleView(engine.db, name),
  }),
  'POST /schedules': route({
    role: 'operator',
    input: scheduleSchema,
    handle: (config, { engine, actor }) => saveSchedule(engine, actor, config),
  }),
  'PUT /schedules/:currentName': route({
    role: 'operator',
    input: scheduleSchema.extend({ currentName: nameSchema }),
    handle: ({ currentName, ...config }, { engine, actor }) =>
      saveSchedule(engine, actor, config, currentName),
  }),
  'DELETE /schedules/:name': route({
    role: 'operator',
    input: byName,
    handle: ({ name }, { engine, actor }) => removeSchedule(engine.db, actor, name),
  }),
  'PUT /schedules/:name/active': route({
    role: 'operator',
    input: byName.extend({ active: z.boolean() }),
    handle: ({ name, active }, { engine, actor }) => setScheduleActive(engine, actor, name, active),
  }),
  'POST /schedules/preview': route({
    role: 'operator',
    input: timingSchema,
    handle: async (timing) => ({ times: previewTimes(timing, new Date()) }),
  }),
  'GET /schedules/:name/executions': route({
    role: 'viewer',
    input: byName.extend({
      before: z.coerce.number<number>().pipe(z.int32()).optional(),
      limit: z.coerce.number<number>().int().min(1).max(100).default(10),
    }),
    handle: ({ name, limit, before }, { engine }) => listExecutions(engine.db, name, limit, before),
  }),
  'POST /schedules/:name/executions': route({
    role: 'operator',
    input: byName,
    handle: ({ name }, { engine, actor }) => runScheduleNow(engine, actor, name),
  }),
};
