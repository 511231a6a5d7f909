import { spawnSync } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

type Mode = 'exclusive' | 'shared';

const createFlags = constants.O_RDWR | constants.O_CREAT;
/** O_EXLOCK and O_SHLOCK, which Node passes on but has no names for. */
const macLockFlags = { exclusive: 0x20, shared: 0x10 };

/**
 * Takes the kernel's lock on a file, and returns the descriptor that holds it, or nothing if it is
 * taken. The lock lasts until every process with that descriptor has closed it or died, so unlike
 * a pid file it cannot go stale, be copied, or be confused by a reused pid.
 */
export function tryLock(file: string, mode: Mode = 'exclusive'): number | undefined {
  if (process.platform === 'darwin') {
    try {
      return openSync(file, createFlags | constants.O_NONBLOCK | macLockFlags[mode], 0o600);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return undefined;
      throw error;
    }
  }
  const descriptor = openSync(file, createFlags, 0o600);
  const { status, error } = spawnSync('flock', ['-n', mode === 'shared' ? '-s' : '-x', '3'], {
    stdio: ['ignore', 'ignore', 'inherit', descriptor],
  });
  if (status === 0) return descriptor;
  closeSync(descriptor);
  if (error) throw error;
  return undefined;
}

export async function waitForLock(file: string, milliseconds: number): Promise<number | undefined> {
  const deadline = performance.now() + milliseconds;
  for (;;) {
    const descriptor = tryLock(file);
    if (descriptor !== undefined || performance.now() >= deadline) return descriptor;
    await sleep(50);
  }
}

export function isLocked(file: string): boolean {
  const descriptor = tryLock(file, 'shared');
  if (descriptor !== undefined) closeSync(descriptor);
  return descriptor === undefined;
}
