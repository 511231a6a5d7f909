import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '@/api/client';
import { notFound } from '@/engine/config/kinds';
import { SharelineError } from '@/engine/errors';
import { describeFailure } from './failure';
import { openProgress, type Run } from './progress';
import { findServer, type ServerOptions } from './server';

const pollMs = 500;
const longestOutageMs = 5 * 60_000;

interface Attended {
  /** As last seen. Missing if it never started. */
  run?: Run;
  error: string | null;
  interrupted: boolean;
}

/** Starts a run of `name`, and shows its progress until it ends or the user stops waiting. */
export async function attend(
  name: string,
  server: ServerOptions,
  start: (call: ReturnType<typeof findServer>, signal: AbortSignal) => Promise<Run>,
): Promise<Attended> {
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());
  const { signal } = interrupt;

  let latest: Run | undefined;
  let error: string | null;
  const progress = openProgress();
  try {
    // As part of a URL's path, these would vanish.
    if (['', '.', '..'].includes(name)) notFound('share', name);
    latest = await start(findServer(server), signal);
    console.error(`Run ${latest.id} of ${name} has started. Ctrl-C leaves it running.`);
    for await (const { run, notice } of follow(latest, server, signal)) {
      progress.show((latest = run), notice);
    }
    error = latest.error;
  } catch (failure) {
    error = signal.aborted ? 'Stopped waiting.' : describeFailure(failure);
    if (latest) error += ` Run ${latest.id} was not cancelled: follow it in the console.`;
  } finally {
    progress.end();
  }
  return { run: latest, error, interrupted: signal.aborted };
}

/** Yields the run as it goes, until it ends. Runs outlive a restart of the server, so this does too. */
async function* follow(run: Run, server: ServerOptions, signal: AbortSignal) {
  let call = findServer(server);
  let answeredAt = performance.now();
  let lost = false;
  while (!run.finished) {
    try {
      // A restarted server has a new token, and may have a new port.
      if (lost) call = findServer(server);
      const deadline = AbortSignal.any([signal, AbortSignal.timeout(30_000)]);
      run = await call('GET /runs/:id', { id: run.id, wait: pollMs }, { signal: deadline });
      [answeredAt, lost] = [performance.now(), false];
      yield { run, notice: run.status === 'paused' ? 'The run is paused.' : run.waitingFor };
    } catch (error) {
      if (!mayPass(error) || performance.now() - answeredAt > longestOutageMs) throw error;
      lost = true;
      yield { run, notice: 'The server is not answering. Waiting for it to come back.' };
      await sleep(pollMs, undefined, { signal });
    }
  }
}

function mayPass(error: unknown): boolean {
  if (error instanceof ApiError) return error.status >= 500 || error.code === 'unreachable';
  return error instanceof SharelineError ? error.passing : (error as Error).name === 'TimeoutError';
}
