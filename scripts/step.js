import { spawnSync } from 'node:child_process';

/** Runs a command, and exits if it fails. It prints to stderr, since `npm pack` owns stdout. */
export function step(command, args, env = {}) {
  const { status, error } = spawnSync(command, args, {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, ...env },
  });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}
