import type { WriteResult } from '@/engine/connectors/connector';
import type { Transaction } from '@/engine/store/database';

/** What became of some records of one stream. */
export interface Outcome extends Partial<WriteResult> {
  stream: number;
  read?: number;
  hidden?: number;
  relatedRows?: number;
  kept?: number;
  hiddenFields?: string[];
}

export async function recordOutcomes(tx: Transaction, runId: number, outcomes: Outcome[]) {
  // Every transaction locks tallies in the same order, so that none can deadlock.
  for (const outcome of outcomes.toSorted((a, b) => a.stream - b.stream)) {
    const { stream, failed = [] } = outcome;
    await tx.$executeRaw`
      UPDATE "RunTally" SET
        read = read + ${outcome.read ?? 0},
        written = written + ${outcome.written ?? 0},
        unchanged = unchanged + ${outcome.unchanged ?? 0},
        existing = existing + ${outcome.existing ?? 0},
        superseded = superseded + ${outcome.superseded ?? 0},
        failed = failed + ${failed.length},
        "relatedRows" = "relatedRows" + ${outcome.relatedRows ?? 0},
        kept = kept + ${outcome.kept ?? 0},
        hidden = hidden + ${outcome.hidden ?? 0},
        "hiddenFields" = ARRAY(
          SELECT DISTINCT unnest("hiddenFields" || ${outcome.hiddenFields ?? []}::text[]) ORDER BY 1)
      WHERE "runId" = ${runId} AND stream = ${stream}`;
    if (failed.length === 0) continue;
    await tx.failedRecord.createMany({
      data: failed.map(({ key, cause }) => ({ runId, stream, key: JSON.stringify(key), cause })),
    });
  }
}
