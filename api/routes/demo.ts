import { z } from 'zod';
import { route } from '@/api/route';
import { readDemoStatus, removeDemo } from '@/engine/demo/remove';

export const demoRoutes = {
  'GET /demo': route({
    role: 'viewer',
    input: z.object({}),
    handle: (_, { engine }) => readDemoStatus(engine.db),
  }),
  'DELETE /demo': route({
    role: 'admin',
    input: z.object({ withDependants: z.union([z.boolean(), z.stringbool()]).default(false) }),
    handle: ({ withDependants }, { engine, actor }) => removeDemo(engine.db, actor, withDependants),
  }),
};
