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

  const gap = judgeCount(plan, tallies);
  const failed = [...each('failed', (records) => `${records} failed.`), ...gap.shortfalls];
  const hidden = [
    ...each('hidden', (records) => `The source hides ${records} from this account.`),
    ...plan.filteredTables.map(
      (table) => `Row security may hide rows of ${table} from this account.`,
    ),
  ];
  const warnings = [
    ...gap.warnings,
    ...each(
      'superseded',
      (records) =>
        `The target holds a newer version of ${records}, and kept it. A compare with repair replaces it.`,
    ),
    ...tallies
      .filter(({ hiddenFields }) => hiddenFields.length > 0)
      .map(
        ({ table, hiddenFields }) =>
          `The source withheld these fields of ${table} from some or all records: ${hiddenFields.join(', ')}.`,
      ),
  ];

  if (plan.acceptHiddenRows) return { shortfalls: failed, warnings: [...hidden, ...warnings] };
  const remedy =
    'Give the account access, or have the share accept hidden rows (acceptHiddenRows).';
  return { shortfalls: hidden.length > 0 ? [...failed, ...hidden, remedy] : failed, warnings };
}

/** Records come and go on a live table. More missing than this is no longer put down to that. */
const tolerated = { records: 100, share: 0.02 };

function judgeCount({ streams, listed }: Plan, tallies: RunTally[]): Verdict {
  const leading = tallies.filter(({ stream }) => streams[stream]?.leads);
  const found = leading.reduce((sum, { read, hidden }) => sum + Number(read + hidden), 0);
  const expected = leading.reduce((sum, tally) => sum + Number(tally.expected), 0);
  const counted = `The source counted ${countOf(expected, 'record')} at the start and had ${found.toLocaleString('en')} as it was read.`;
  if (expected - found > Math.max(tolerated.records, expected * tolerated.share)) {
    return { shortfalls: [`${counted} Run it again once the table has settled.`], warnings: [] };
  }
  if (listed && found < listed) {
    const unmatched = `Of ${countOf(listed, 'listed id')}, ${listed - found} matched no record that the share selects.`;
    return { shortfalls: [], warnings: [unmatched] };
  }
  return { shortfalls: [], warnings: found === expected ? [] : [counted] };
}
