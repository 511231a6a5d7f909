import type { Database, Transaction } from '@/engine/store/database';
import { Prisma } from '@/engine/store/generated/client';
import type { Span } from './spans';

/** Counts of archives' own records. The rows that hang on them are not counted. */
export interface Totals {
  sent: number;
  /** Found whole in the archive, as a new version or as the one that it already held. */
  verified: number;
  purged: number;
  /** Could not be archived, confirmed or purged. */
  failed: number;
}

/** Call as a run ends. One that is resumed or retried replaces its totals when it ends again. */
export async function rollUpRun(tx: Transaction, runId: number): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "ArchiveTotal" ("runId", at, sent, verified, purged, failed)
    SELECT run.id, run."finishedAt",
      coalesce(sum(read) FILTER (WHERE role = 'records'), 0),
      coalesce(sum(written + unchanged) FILTER (WHERE role = 'records'), 0),
      coalesce(sum(written) FILTER (WHERE role = 'purge'), 0),
      coalesce(sum(failed) FILTER (WHERE role <> 'related'), 0)
    FROM "Run" run JOIN "RunTally" ON "runId" = run.id
    WHERE run.id = ${runId} AND run.kind = 'archive'
    GROUP BY run.id
    ON CONFLICT ("runId") DO UPDATE SET (at, sent, verified, purged, failed) =
      (excluded.at, excluded.sent, excluded.verified, excluded.purged, excluded.failed)`;
}

export function totalsQuery(spans: Span[]): Prisma.Sql {
  return Prisma.sql`
    SELECT total.* FROM unnest(
      ${spans.map(({ from }) => from.toISO())}::timestamptz[],
      ${spans.map(({ until }) => until.toISO())}::timestamptz[]
    ) WITH ORDINALITY AS span ("from", until, position), LATERAL (
      SELECT coalesce(sum(sent), 0) AS sent, coalesce(sum(verified), 0) AS verified,
        coalesce(sum(purged), 0) AS purged, coalesce(sum(failed), 0) AS failed
      FROM "ArchiveTotal" WHERE at >= span."from" AND at < span.until
    ) total
    ORDER BY position`;
}

/** The totals of the archive runs that ended in each span, in the spans' order. */
export function totalsOf<const Spans extends Span[]>(db: Database, spans: Spans) {
  return db.$queryRaw<{ [Index in keyof Spans]: Totals }>(totalsQuery(spans));
}
