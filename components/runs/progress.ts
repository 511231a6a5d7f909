import type { Output } from '@/api/client';

export type Run = Output<'GET /runs/:id'>;

type Counts = Pick<Run, 'written' | 'unchanged' | 'skipped' | 'failed' | 'hidden'>;

/** The records whose fate is known. One that was read may still be waiting in the queue. */
export function settled({ written, unchanged, skipped, failed, hidden }: Counts): number {
  return written + unchanged + skipped + failed + hidden;
}

/** In every table and phase. */
export function failuresOf({ tables, confirmation, purge }: Run): number {
  return [...tables, confirmation, purge].reduce((sum, part) => sum + (part?.failed ?? 0), 0);
}

export interface Sample {
  at: number;
  settled: number;
}

const windowMs = 30_000;

/** Keeps a recent stretch, so that the rate follows a source that slows down. */
export function withSample(samples: Sample[], sample: Sample): Sample[] {
  const stillTrue = samples.filter(
    (earlier) => sample.at - earlier.at <= windowMs && earlier.settled <= sample.settled,
  );
  return [...stillTrue, sample];
}

export interface Pace {
  perSecond?: number;
  /** Missing whenever it would be a guess: no total, no movement, or the total is passed. */
  millisecondsLeft?: number;
}

export function paceOf(samples: Sample[], expected: number | null): Pace {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last || last.at === first.at) return {};
  const perSecond = ((last.settled - first.settled) / (last.at - first.at)) * 1000;
  const remaining = (expected ?? 0) - last.settled;
  if (perSecond === 0 || remaining <= 0) return { perSecond };
  return { perSecond, millisecondsLeft: (remaining / perSecond) * 1000 };
}

export function elapsed({ startedAt, finishedAt }: Run, now: number): number | undefined {
  if (!startedAt) return undefined;
  return (finishedAt ? Date.parse(finishedAt) : now) - Date.parse(startedAt);
}
