import { scratchDataDir } from '@/cli/launcher/claim';
import { startPostgres } from '@/cli/launcher/postgres';
import { startRedis } from '@/cli/launcher/redis';
import { Stack } from '@/cli/launcher/stack';

/** Global set-up: a private PostgreSQL and Redis, unless TEST_DATABASE_URL or TEST_REDIS_URL is set. */
export default async function startTestServers() {
  const stack = new Stack();
  try {
    const dataDir = await scratchDataDir(stack);
    process.env.TEST_DATABASE_URL ||= await startPostgres(stack, dataDir, { fsync: 'off' });
    process.env.TEST_REDIS_URL ||= await startRedis(stack, dataDir, { databases: 1024 });
  } catch (error) {
    await stack.stop();
    throw error;
  }
  return () => stack.stop();
}
