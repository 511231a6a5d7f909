import { z } from 'zod';
import { route } from '@/api/route';
import { timeZoneSchema } from '@/engine/config/common';
import { dashboard } from '@/engine/dashboard/dashboard';
import { breakdowns } from '@/engine/dashboard/spans';

const date = z.iso.date().regex(/^2[0-8]/, 'Give a date from the year 2000 to 2899.');

export const dashboardRoutes = {
  'GET /dashboard': route({
    role: 'viewer',
    input: z.object({
      timeZone: timeZoneSchema.default('UTC'),
      date: date.optional(),
      by: z.enum(breakdowns).default('hour'),
    }),
    handle: (query, { engine }) => dashboard(engine.db, query),
  }),
};
