import { breakdowns } from '@/engine/dashboard/spans';
import { seedArchiveHistory } from '@/testing/archive-history';
import { createFolder, startServer } from '@/testing/command';
import { race } from './rig';
import { goal } from './words';

const runs = 100_000;

/** The whole page's figures, from request to answer, in each of its four views. */
export async function dashboard() {
  const { folder, remove } = createFolder();
  const { api, environment, stop } = await startServer(folder);
  try {
    const url = Object.assign(new URL(environment.DATABASE_URL), { pathname: '/postgres' }).href;
    const connections = [{ name: 'warehouse', type: 'postgres', url }];
    const queues = [{ name: 'out', target: 'warehouse' }];
    await api('POST /config/apply', { config: { connections, queues } });
    await seedArchiveHistory(environment.DATABASE_URL, runs);

    const ask = (by) => api('GET /dashboard', { timeZone: 'Asia/Kolkata', by });
    const sent = (await ask('lifetime')).breakdown.reduce((sum, bar) => sum + bar.sent, 0);
    if (sent !== runs * 10) throw new Error(`The dashboard counts ${sent} records.`);
    const medians = await race(
      breakdowns.map((by) => () => ask(by)),
      { rounds: 15 },
    );
    const slowest = Math.max(...medians);
    const each = breakdowns.map((by, index) => `${by} ${(medians[index] * 1000).toFixed(0)} ms`);
    return [
      `The dashboard over 100,000 runs of 200 archives: ${each.join(', ')}`,
      `${(slowest * 1000).toFixed(0)} ms at most ${goal('under 100 ms', slowest < 0.1)}`,
    ];
  } finally {
    await stop();
    remove();
  }
}
