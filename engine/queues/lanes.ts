import { crc32 } from 'node:zlib';
import { Batch, type Row } from '@/engine/data/batch';
import type { Transaction } from '@/engine/store/database';

/** The records whose key's hash leaves `child` when divided by `children`, a power of two. */
export interface Lane {
  child: number;
  children: number;
}

const wholeQueue: Lane = { child: 0, children: 1 };

/**
 * Whether one record can be in both. That is so for lanes of different widths too, which keeps each
 * record's order when the number of children changes while messages wait.
 */
export function overlap(a: Lane, b: Lane): boolean {
  const fewer = Math.min(a.children, b.children);
  return a.child % fewer === b.child % fewer;
}

interface Head extends Lane {
  id: number;
  queueId: string;
  /** False while it waits to be tried again. */
  isDue: boolean;
}

/** The stored batches that have nothing ahead of them, in one queue or in all that are not paused. */
export async function nextBatches(db: Transaction, queueId: string | null = null): Promise<Head[]> {
  const heads = await db.$queryRaw<Head[]>`
    SELECT DISTINCT ON ("queueId", batch.children, child)
      batch.id, "queueId", child, batch.children, "availableAt" <= now() AS "isDue"
    FROM "StoredBatch" batch
    JOIN "Queue" queue ON queue.id = "queueId"
    JOIN "Run" run ON run.id = "runId"
    WHERE NOT queue.paused AND run.stopping IS NULL AND queue.id = coalesce(${queueId}, queue.id)
    ORDER BY "queueId", batch.children, child, batch.id`;
  const isAhead = (a: Head, b: Head) => a.queueId === b.queueId && a.id < b.id && overlap(a, b);
  return heads.filter((head) => !heads.some((other) => isAhead(other, head)));
}

export function splitByKey(batch: Batch, key: string[], children: number) {
  if (children === 1) return [{ lane: wholeQueue, batch }];
  const parts = Array.from({ length: children }, (): Row[] => []);
  batch.keys(key).forEach((values, index) => {
    const child = crc32(values.join('\0')) % children;
    parts[child]?.push(batch.rows[index] as Row);
  });
  return parts
    .map((rows, child) => ({ lane: { child, children }, batch: new Batch(batch.columns, rows) }))
    .filter((part) => part.batch.size > 0);
}

/** Names a lane of a queue to the worker that is to drain it. */
export function laneId({ queueId, child, children }: Head): string {
  return [queueId, child, children].join('/');
}

export function parseLaneId(id: string): Lane & { queueId: string } {
  const [queueId = '', child, children] = id.split('/');
  return { queueId, child: Number(child), children: Number(children) };
}
