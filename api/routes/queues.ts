import { z } from 'zod';
import { byName, route } from '@/api/route';
import { nameSchema } from '@/engine/config/common';
import { saveQueue } from '@/engine/config/forms';
import { setQueuePaused } from '@/engine/config/pause';
import { queueSchema } from '@/engine/config/queue';
import { removeQueue } from '@/engine/config/remove';
import { queueView, queueViews } from '@/engine/config/views';

export const queueRoutes = {
  'GET /queues': route({
    role: 'viewer',
    input: z.object({}),
    handle: (_, { engine }) => queueViews(engine.db),
  }),
  'GET /queues/:name': route({
    role: 'viewer',
    input: byName,
    handle: ({ name }, { engine }) => queueView(engine.db, name),
  }),
  'POST /queues': route({
    role: 'admin',
    input: queueSchema,
    handle: (config, { engine, actor }) => saveQueue(engine, actor, config),
  }),
  'PUT /queues/:currentName': route({
    role: 'admin',
    input: queueSchema.extend({ currentName: nameSchema }),
    handle: ({ currentName, ...config }, { engine, actor }) =>
      saveQueue(engine, actor, config, currentName),
  }),
  'DELETE /queues/:name': route({
    role: 'admin',
    input: byName,
    handle: ({ name }, { engine, actor }) => removeQueue(engine.db, actor, name),
  }),
  'POST /queues/:name/pause': route({
    role: 'operator',
    input: byName,
    handle: ({ name }, { engine, actor }) => setQueuePaused(engine, actor, name, true),
  }),
  'POST /queues/:name/resume': route({
    role: 'operator',
    input: byName,
    handle: ({ name }, { engine, actor }) => setQueuePaused(engine, actor, name, false),
  }),
};
