import { z } from 'zod';
import { route } from '@/api/route';
import { applyConfig } from '@/engine/config/apply';
import { exportConfig } from '@/engine/config/export';

export const configRoutes = {
  'POST /config/apply': route({
    role: 'operator',
    // `applyConfig` checks `config`, so that problems have paths within the file.
    input: z.strictObject({ config: z.unknown(), dryRun: z.boolean().default(false) }),
    handle: ({ config, dryRun }, { engine, actor }) =>
      applyConfig(engine, actor, config, { dryRun }),
  }),
  'GET /config/export': route({
    role: 'operator',
    input: z.object({}),
    handle: async (_, { engine }) => ({ yaml: await exportConfig(engine) }),
  }),
};
