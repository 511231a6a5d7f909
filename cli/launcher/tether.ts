import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, readFileSync, writeFileSync } from 'node:fs';
import { tryLock, waitForLock } from '@/cli/lock';
import { SharelineError } from '@/engine/errors';

export const stopSeconds = 10;

/** For the servers, which get neither our secrets nor the user's own PG* settings. */
export const bareEnvironment = { PATH: process.env.PATH, NODE_ENV: process.env.NODE_ENV };

export interface Program {
  command: string;
  args: string[];
  /** Asks it to finish up and exit. */
  stopSignal: 'SIGTERM' | 'SIGINT';
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  uid?: number;
  gid?: number;
  /** An open folder, which the program gets as descriptor 3. */
  folder?: number;
}

/**
 * Leaves a watcher in the program's process group, then becomes the program. The watcher reads a
 * pipe from the launcher, which the kernel closes however the launcher dies.
 */
const tether = `
  signal=$1; shift
  exec 5<&0 </dev/null
  ( ( trap '' INT TERM
      read -r _ <&5
      kill -s "$signal" $$
      waited=0
      while [ $((waited += 1)) -le ${stopSeconds * 10} ] && kill -s 0 $$; do sleep 0.1; done
      kill -s KILL 0
    ) >/dev/null 2>&1 3<&- 4<&- & )
  exec "$@" 5<&-`;

/**
 * Starts a program that cannot outlive this process. It has a process group of its own, so Ctrl-C
 * reaches the launcher alone, which then stops everything in order.
 */
export function spawnTethered(program: Program, output?: number, lock?: number): ChildProcess {
  const { command, args, stopSignal, folder, ...options } = program;
  return spawn('/bin/sh', ['-c', tether, 'shareline', stopSignal.slice(3), command, ...args], {
    ...options,
    detached: true,
    stdio: ['pipe', output ?? 'inherit', output ?? 'inherit', folder ?? 'ignore', lock ?? 'ignore'],
  });
}

/**
 * Waits until no process holds a program's lock, and ends the one that an earlier launcher left.
 * The pid in the file is signalled only while the lock shows that its program still lives.
 */
export async function endLeftover(file: string, stopSignal: Program['stopSignal']): Promise<void> {
  let lock = tryLock(file) ?? (await waitForLock(file, 2000));
  for (const signal of [stopSignal, 'SIGKILL'] as const) {
    if (lock !== undefined) break;
    const leader = Number(readFileSync(file, 'utf8'));
    signalGroup(leader, signal);
    signalGroup(leader, 'SIGCONT');
    lock = await waitForLock(file, stopSeconds * 1000);
  }
  if (lock === undefined) {
    throw new SharelineError('conflict', `A process of an earlier start still holds ${file}.`, {
      remedy: 'Find it with lsof, and end it.',
    });
  }
  writeFileSync(file, '');
  closeSync(lock);
}

export function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader) process.kill(-leader, signal);
  } catch {
    // The group has already gone.
  }
}
