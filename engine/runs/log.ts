import type { Transaction } from '@/engine/store/database';

export type LogLevel = 'info' | 'warning' | 'error';

/** Viewers read this log, so a message never holds a record's contents. */
export async function logRun(
  db: Transaction,
  runId: number,
  level: LogLevel,
  ...messages: string[]
): Promise<void> {
  await db.runLogEntry.createMany({ data: messages.map((message) => ({ runId, level, message })) });
}

export function countOf(count: number | bigint, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${Number(count) === 1 ? '' : 's'}`;
}
