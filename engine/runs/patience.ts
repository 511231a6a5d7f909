import { explain, SharelineError } from '@/engine/errors';
import { log } from '@/engine/log';

/** How long work may fail, with no progress, before its run does. Someone usually waits on a start. */
export const patienceMs = { start: 10_000, transfer: 15 * 60_000 };

/** Long enough for a restart of Shareline's own database, short enough to surface a bug. */
const unexpectedPatienceMs = 60_000;

export interface Setback {
  until: Date;
  waitingFor: string;
  failingSince: Date | null;
}

/** An error in words that any signed-in user may read. */
export function causeOf(error: unknown): string {
  if (error instanceof SharelineError) return explain(error);
  return "Shareline met an unexpected error. The worker's log has the details.";
}

/** When to try again after `error`, or nothing if waiting will not help. */
export function planRetry(
  error: unknown,
  failingSince: Date | null,
  patience: number,
  now = new Date(),
): Setback | undefined {
  if (!(error instanceof SharelineError)) {
    log.error({ err: error }, 'A run met an unexpected error');
    patience = Math.min(patience, unexpectedPatienceMs);
  } else if (error.retryAt) {
    return { until: error.retryAt, waitingFor: causeOf(error), failingSince: null };
  } else if (!error.passing) return undefined;

  const failingFor = now.getTime() - (failingSince ?? now).getTime();
  if (failingFor > patience) return undefined;
  // Waiting as long as the trouble has lasted doubles the gap each time.
  const gap = Math.min(Math.max(failingFor, 500), 30_000);
  return {
    until: new Date(now.getTime() + gap),
    waitingFor: `${causeOf(error)} Trying again.`,
    failingSince: failingSince ?? now,
  };
}
