import { accessRoutes } from './access';
import { browseRoutes } from './browse';
import { configRoutes } from './config';
import { connectionRoutes } from './connections';
import { demoRoutes } from './demo';
import { healthRoutes } from './health';
import { overviewRoutes } from './overview';
import { queueRoutes } from './queues';
import { runRoutes } from './runs';
import { shareRoutes } from './shares';

export const routes = {
  ...healthRoutes,
  ...accessRoutes,
  ...connectionRoutes,
  ...queueRoutes,
  ...shareRoutes,
  ...configRoutes,
  ...runRoutes,
  ...browseRoutes,
  ...overviewRoutes,
  ...demoRoutes,
};

export type Routes = typeof routes;
