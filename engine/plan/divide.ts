import type { Selection, Source } from '@/engine/connectors/connector';
import { type Plan, type Work, workAmong } from './plan';

export interface Division {
  work: Work[];
  /** For each stream of the share's own records: how many the source counts. */
  expected: (number | undefined)[];
}

/** Cuts a plan into its first tasks. Related data is queued later, behind each page of records. */
export async function divide(
  source: Source,
  plan: Plan,
  { range, among }: Pick<Selection, 'range' | 'among'>,
): Promise<Division> {
  const parts = await Promise.all(
    plan.streams.map(async ({ kind, table, condition, changed }, stream) => {
      if (changed) {
        const selection = { table, condition: changed };
        const ranges = await source.split(selection, await source.count(selection));
        return { work: ranges.map((range): Work => ({ stream, action: 'find', range })) };
      }
      if (kind !== 'records') return { work: [] };

      const selection = { table, condition, range, among };
      const expected = await source.count(selection);
      if (among) return { expected, work: workAmong(plan, { stream, action: 'copy' }, among) };
      const ranges = await source.split(selection, expected);
      return { expected, work: ranges.map((range): Work => ({ stream, action: 'copy', range })) };
    }),
  );
  return { work: parts.flatMap(({ work }) => work), expected: parts.map((part) => part.expected) };
}
