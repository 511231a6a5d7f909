import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from '@/cli/lock';
import { explain, SharelineError } from '@/engine/errors';
import { endLeftover, type Program, signalGroup, spawnTethered, stopSeconds } from './tether';

export interface ServiceOptions {
  /** As a sentence would begin: "The worker". */
  title: string;
  program: Program;
  /** Held by the program and its children, so that two of them never run at once. */
  lockFile?: string;
  /** Where its output goes, if not to ours. */
  logFile?: string;
  /** Runs before each start, when no earlier copy is alive. */
  prepare?: () => void;
  /** Rejects until the service can be used; with a SharelineError if it never will be. */
  probe?: () => Promise<unknown>;
}

const longestPause = 10_000;

/** A child process that is started again whenever it dies. */
export class Service {
  readonly #options: ServiceOptions;
  readonly #stopping = new AbortController();
  #child?: ChildProcess;
  #life: Promise<unknown> = Promise.resolve();

  constructor(options: ServiceOptions) {
    this.#options = options;
  }

  /** Resolves once it can be used. If it dies before that, it is not started again. */
  async start(signal?: AbortSignal): Promise<void> {
    const { title, logFile, probe } = this.#options;
    if (logFile && existsSync(logFile)) renameSync(logFile, `${logFile}.previous`);
    let ending: string | undefined;
    const firstRun = this.#run().then((reason) => (ending = reason));
    this.#life = firstRun;
    while (probe && !(await probe().then(() => true, unlessFinal))) {
      if (ending) {
        const log = logFile && existsSync(logFile) ? readFileSync(logFile, 'utf8') : '';
        const lastWords = log.trim().split('\n').slice(-5).join('\n');
        throw new SharelineError('internal', `${title} did not start (${ending}).\n${lastWords}`);
      }
      await sleep(25, undefined, { signal });
    }
    this.#life = this.#keepAlive(firstRun);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#child?.kill(this.#options.program.stopSignal);
    const impatience = setTimeout(() => this.#child?.kill('SIGKILL'), stopSeconds * 1000);
    await this.#life;
    clearTimeout(impatience);
  }

  async #keepAlive(firstRun: Promise<string>): Promise<void> {
    const { signal } = this.#stopping;
    for (let run = firstRun, pause = 0; ; run = this.#run()) {
      const startedAt = performance.now();
      const reason = await run;
      if (signal.aborted) return;
      console.error(`${this.#options.title} stopped (${reason}). Starting it again.`);
      const wasSteady = performance.now() - startedAt > longestPause;
      pause = wasSteady ? 0 : Math.min(pause * 2 + 100, longestPause);
      if (!(await succeeds(() => sleep(pause, undefined, { signal })))) return;
    }
  }

  /** Runs the program once, and says how it ended. */
  async #run(): Promise<string> {
    const { program, lockFile } = this.#options;
    try {
      if (lockFile) await endLeftover(lockFile, program.stopSignal);
      this.#stopping.signal.throwIfAborted();
      const child = (this.#child = this.#spawn());
      const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
      signalGroup(child.pid, 'SIGKILL');
      if (lockFile) writeFileSync(lockFile, '');
      return signal ?? `exit code ${code}`;
    } catch (error) {
      return explain(error);
    }
  }

  #spawn(): ChildProcess {
    const { program, lockFile, logFile, prepare } = this.#options;
    prepare?.();
    const output = logFile ? openSync(logFile, 'a', 0o600) : undefined;
    const lock = lockFile ? tryLock(lockFile) : undefined;
    const child = spawnTethered(program, output, lock);
    if (lockFile && child.pid) writeFileSync(lockFile, String(child.pid));
    for (const descriptor of [output, lock]) if (descriptor !== undefined) closeSync(descriptor);
    return child;
  }
}

export function succeeds(attempt: () => Promise<unknown>): Promise<boolean> {
  return attempt().then(
    () => true,
    () => false,
  );
}

function unlessFinal(error: unknown): false {
  if (error instanceof SharelineError) throw error;
  return false;
}
