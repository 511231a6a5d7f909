import type { Key, KeyRange } from '@/engine/data/table';
import type { Scan } from './scan';

const MIN_ROWS_PER_RANGE = 250;
const MAX_ROWS_PER_RANGE = 50_000;

/** A multiple of the cap, so that every slot stays busy to the end. */
function rangeCount(total: number, cap: number): number {
  if (total < cap * MIN_ROWS_PER_RANGE) return Math.max(1, Math.floor(total / MIN_ROWS_PER_RANGE));
  return cap * Math.ceil(total / (cap * MAX_ROWS_PER_RANGE));
}

function between(range: KeyRange, bounds: (Key | undefined)[]): KeyRange[] {
  // Behind hidden rows, two probes can find the same key, or none.
  const distinct = new Map(bounds.map((key) => [JSON.stringify(key), key]));
  distinct.delete(JSON.stringify(range.upTo));
  const inner = [...distinct.values()].filter((key) => key !== undefined);
  return [range.after, ...inner].map((after, index) => ({
    after,
    upTo: inner[index] ?? range.upTo,
  }));
}

/**
 * Asks the instance for the keys at even offsets, which balances keys of any form or skew. An
 * offset costs as many index entries as it skips, so only one bound per slot is sought from the
 * start, and each further bound from the one before it.
 */
export async function splitRange(
  scan: Scan,
  range: KeyRange,
  total: number,
  cap: number,
): Promise<KeyRange[]> {
  const count = rangeCount(total, cap);
  const laneCount = Math.min(count, cap);
  const laneBounds = await Promise.all(
    Array.from({ length: laneCount - 1 }, (_, lane) =>
      scan.keyNear(range, Math.round((total * (lane + 1)) / laneCount) - 1),
    ),
  );
  const lanes = between(range, laneBounds);

  const splitLane = async (lane: KeyRange) => {
    const bounds: Key[] = [];
    while (bounds.length < count / laneCount - 1) {
      const rest = { after: bounds.at(-1) ?? lane.after, upTo: lane.upTo };
      const bound = await scan.keyNear(rest, Math.round(total / count) - 1);
      if (!bound) break;
      bounds.push(bound);
    }
    return between(lane, bounds);
  };
  return (await Promise.all(lanes.map(splitLane))).flat();
}
