import { z } from 'zod';
import { route } from '@/api/route';
import { timeZoneSchema } from '@/engine/config/common';
import { overview } from '@/engine/overview/overview';

export const overviewRoutes = {
  'GET /overview': route({
    role: 'viewer',
    input: z.object({ timeZone: timeZoneSchema.default('UTC') }),
    handle: ({ timeZone }, { engine }) => overview(engine.db, timeZone),
  }),
};
