import type { Plan } from '@/engine/plan/plan';
import type { RunTally } from '@/engine/store/generated/client';
import { countOf } from './log';

export interface Verdict {
  /** Why the run is not Completed. Empty if it is. */
  shortfalls: string[];
  warnings: string[];
}

/** Judges a run that has read and delivered everything that it could. */
export function judge(plan: Plan, tallies: RunTally[]): Verdict {
  const each = (count: 'failed' | 'hidden' | 'superseded', sentence: (records: string) => string) =>
    tallies
      .filter((tally) => tally[count] > 0)
      .map((tally) => sentence(`${countOf(tally[count], 'record')} of ${tally.table}`));

  const failed = each('failed', (records) => `${records} failed.`);
  const hidden = [
    ...each('hidden', (records) => `The source hides ${records} from this account.`),
    ...plan.filteredTables.map(
      (table) => `Row security may hide rows of ${table} from this account.`,
    ),
  ];
  const warnings = [
    ...unmetExpectations(plan, tallies),
    ...each(
      'superseded',
      (records) => `The target holds a newer version of ${records}, and kept it.`,
    ),
    ...tallies
      .filter(({ hiddenFields }) => hiddenFields.length > 0)
      .map(
        ({ table, hiddenFields }) =>
          `The source withheld these fields of ${table} from some or all records: ${hiddenFields.join(', ')}.`,
      ),
  ];

  if (plan.acceptHiddenRows) return { shortfalls: failed, warnings: [...hidden, ...warnings] };
  const remedy = 'Give the account access, or set acceptHiddenRows on the share.';
  return { shortfalls: hidden.length > 0 ? [...failed, ...hidden, remedy] : failed, warnings };
}

function unmetExpectations({ streams, listed }: Plan, tallies: RunTally[]): string[] {
  const leading = tallies.filter(({ stream }) => streams[stream]?.leads);
  const found = leading.reduce((sum, { read, hidden }) => sum + Number(read + hidden), 0);
  const expected = listed ?? leading.reduce((sum, tally) => sum + Number(tally.expected), 0);
  if (found === expected) return [];
  return [
    listed
      ? `Of ${countOf(listed, 'listed id')}, ${listed - found} matched no record that the share selects.`
      : `The source counted ${countOf(expected, 'record')} at the start and had ${found.toLocaleString('en')} as it was read.`,
  ];
}
