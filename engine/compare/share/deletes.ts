import { countOf } from '@/engine/runs/log';
import type { Database } from '@/engine/store/database';
import type { CompareOptions } from '@/engine/compare/options';
import { pairAt, type SharePlan, walksTarget } from './plan';

/** Deletes are a mass past `most`, or past both `few` and `share` of the table, or if none is left. */
const mass = { most: 1000, few: 20, share: 0.1 };

export interface Deletes {
  /** Set if a repair deletes nothing until an admin approves this many. */
  awaitingApproval: { rows: number; reason: string } | null;
  /** Why some extra rows are never deleted. */
  doubts: string[];
}

/** What a repair may do about the extra rows that a compare has found. */
export async function judgeDeletes(
  db: Database,
  runId: number,
  plan: SharePlan,
  { approvedDeletes = 0 }: CompareOptions,
): Promise<Deletes> {
  const tallies = await db.comparisonTally.findMany({ where: { runId } });
  const doubts: string[] = [];
  const reasons: string[] = [];
  let rows = 0;
  for (const { stream, ...tally } of tallies) {
    const extra = Number(tally.extra);
    if (!walksTarget(plan, stream) || extra === 0) continue;
    const { doubt, caution, records } = pairAt(plan, stream);
    if (doubt) {
      doubts.push(doubt);
      continue;
    }
    rows += extra;
    const forward = tallies.find((other) => other.stream === stream - plan.pairs.length);
    const all = extra + Number(forward ? forward.identical + forward.different : 0);
    const isMass =
      extra > mass.most || extra === all || (extra > mass.few && extra > mass.share * all);
    const size = `The share no longer selects ${extra.toLocaleString('en')} of its ${countOf(all, 'row')} in ${records.target.name}.`;
    if (caution || isMass || approvedDeletes > 0) reasons.push(caution ?? size);
  }
  const waits = reasons.length > 0 && rows > approvedDeletes;
  return { awaitingApproval: waits ? { rows, reason: reasons.join(' ') } : null, doubts };
}
