import type { Key } from '@/engine/data/table';
import { type Plan, streamAt, workAmong } from '@/engine/plan/plan';
import type { Transaction } from '@/engine/store/database';
import { addWork } from './checkpoint';

/** Failed records are read from the source again, so a retry never sends an outdated copy. */
export async function requeueFailures(tx: Transaction, runId: number, plan: Plan): Promise<number> {
  const groups = await tx.$queryRaw<{ stream: number; keys: string[] }[]>`
    WITH retried AS (DELETE FROM "FailedRecord" WHERE "runId" = ${runId} AND NOT stored RETURNING stream, key)
    SELECT stream, array_agg(key) AS keys FROM retried GROUP BY stream`;
  for (const group of groups) {
    const less = { decrement: group.keys.length };
    await tx.runTally.updateMany({
      where: { runId, stream: group.stream },
      data: { read: less, failed: less },
    });
    const keys = group.keys.map((key) => JSON.parse(key) as Key);
    const { stream, values } = atSource(plan, group.stream, keys);
    // An archive has no stream of attachments: their records failed too, and bring them along.
    if (stream < 0) continue;
    const columns = streamAt(plan, stream).table.key;
    await addWork(tx, runId, workAmong(plan, { stream, action: 'retry' }, { columns, values }));
  }
  return groups.length;
}

/** A part of an attachment's content can only be read again with the whole attachment. */
function atSource(plan: Plan, stream: number, keys: Key[]): { stream: number; values: Key[] } {
  if (streamAt(plan, stream).kind !== 'attachment-content') return { stream, values: keys };
  const attachments = new Set(keys.flatMap((key) => key.slice(0, 1)));
  return {
    stream: plan.streams.findIndex(({ kind }) => kind === 'attachments'),
    values: [...attachments].map((id) => [id]),
  };
}
