import { z } from 'zod';
import { publicRoute } from '@/api/route';
import { within } from '@/engine/config/deadline';
import { SharelineError } from '@/engine/errors';
import { liveWorkers } from '@/engine/runs/workers';

const patienceMs = 3000;

function notReady(message: string): never {
  throw new SharelineError('on_hold', message);
}

export const healthRoutes = {
  'GET /health': publicRoute({
    input: z.object({}),
    async handle(_, { engine }) {
      const [workers] = await Promise.all([
        within(patienceMs, liveWorkers(engine.db)).catch(() =>
          notReady('The database is not answering.'),
        ),
        within(patienceMs, engine.redis.ping()).catch(() => notReady('Redis is not answering.')),
      ]);
      if (workers.length === 0) notReady('No worker is running.');
      return { status: 'ok' as const };
    },
  }),
};
