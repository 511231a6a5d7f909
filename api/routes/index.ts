import { accessRoutes } from './access';
import { archiveRoutes } from './archives';
import { browseRoutes } from './browse';
import { configRoutes } from './config';
import { connectionRoutes } from './connections';
import { demoRoutes } from './demo';
import { healthRoutes } from './health';
import { overviewRoutes } from './overview';
import { queueRoutes } from './queues';
import { restoreRoutes } from './restores';
import { runRoutes } from './runs';
import { storedArchiveRoutes } from './stored-archives';
import { scheduleRoutes } from './schedules';
import { shareRoutes } from './shares';
import { subscribeRoutes } from './subscribes';

export const routes = {
  ...healthRoutes,
  ...accessRoutes,
  ...connectionRoutes,
  ...queueRoutes,
  ...shareRoutes,
  ...storedArchiveRoutes,
  ...archiveRoutes,
  ...restoreRoutes,
  ...subscribeRoutes,
  ...scheduleRoutes,
  ...configRoutes,
  ...runRoutes,
  ...browseRoutes,
  ...overviewRoutes,
  ...demoRoutes,
};

export type Routes = typeof routes;
