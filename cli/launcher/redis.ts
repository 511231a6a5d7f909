import path from 'node:path';
import { Redis } from 'ioredis';
import { lockFile, writePrivateFile } from '@/cli/data-dir';
import { keptSecret } from './claim';
import { keptPort, loopback } from './ports';
import type { Stack } from './stack';
import { findOrInstall, findProgram } from './system-packages';
import { bareEnvironment, endLeftover } from './tether';

/** Runs a Redis of our own, and returns its URL. It saves nothing: PostgreSQL holds all truth. */
export async function startRedis(
  stack: Stack,
  dataDir: string,
  extraSettings: Record<string, string | number> = {},
): Promise<string> {
  const lock = lockFile(dataDir, 'redis');
  await endLeftover(lock, 'SIGTERM');
  const command = await findOrInstall({
    title: 'Redis',
    apt: 'redis-server',
    brew: 'redis',
    alternative: 'set REDIS_URL to a server that you run',
    find: () => findProgram('redis-server', 'valkey-server'),
  });

  const password = keptSecret(path.join(dataDir, 'redis.password'));
  const port = await keptPort(path.join(dataDir, 'redis.port'));
  const url = `redis://:${password}@${loopback}:${port}`;
  const settings = { bind: loopback, port, requirepass: password, save: '""', ...extraSettings };
  // In a file, since other users can read a command line.
  const configFile = path.join(dataDir, 'redis.conf');
  writePrivateFile(
    configFile,
    Object.entries(settings)
      .map(([name, value]) => `${name} ${value}\n`)
      .join(''),
  );
  await stack.start({
    title: 'Redis',
    lockFile: lock,
    logFile: path.join(dataDir, 'redis.log'),
    program: {
      command,
      args: [configFile],
      stopSignal: 'SIGTERM',
      env: bareEnvironment,
      cwd: dataDir,
    },
    probe: () => pingRedis(url),
  });
  return url;
}

export async function pingRedis(url: string): Promise<void> {
  const redis = new Redis(url, { retryStrategy: null, commandTimeout: 10_000 });
  try {
    // A command on a failed connection only says that it closed; the event says why.
    await new Promise((resolve, reject) => {
      redis.on('error', reject).ping().then(resolve, reject);
    });
  } finally {
    if (redis.status !== 'end') redis.disconnect();
  }
}
