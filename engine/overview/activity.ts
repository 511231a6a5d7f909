import { DateTime } from 'luxon';
import type { Database } from '@/engine/store/database';

export interface DayOfActivity {
  /** `2025-01-31`, in the viewer's zone. */
  day: string;
  runs: number;
  written: number;
  unchanged: number;
  failed: number;
}

/** The records of the runs that finished on each of the last `days` days, related data included. */
export function recentActivity(db: Database, days: number, timeZone: string) {
  const today = DateTime.now().setZone(timeZone).startOf('day');
  const starts = Array.from({ length: days }, (_, index) =>
    today.minus({ days: days - 1 - index }),
  );
  return db.$queryRaw<DayOfActivity[]>`
    SELECT day, count(DISTINCT run.id)::int AS runs,
      coalesce(sum(written), 0)::float8 AS written,
      coalesce(sum(unchanged), 0)::float8 AS unchanged,
      coalesce(sum(failed), 0)::float8 AS failed
    FROM unnest(
      ${starts.map((start) => start.toISODate())}::text[],
      ${starts.map((start) => start.toISO())}::timestamptz[],
      ${starts.map((start) => start.plus({ days: 1 }).toISO())}::timestamptz[]
    ) AS span (day, "from", until)
    LEFT JOIN "Run" run ON run."finishedAt" >= span."from" AND run."finishedAt" < span.until
      AND run.kind <> 'compare'
    LEFT JOIN "RunTally" tally ON tally."runId" = run.id
      AND tally.role IN ('records', 'related')
    GROUP BY day ORDER BY day`;
}
