import { glitch } from '@/engine/connectors/servicenow/http/trouble';
import { MAX_REQUEST_BYTES, toAsciiJson } from './kit';

const GROUP_BYTES = 2_000_000;

/** The items of the next request. It is smaller after `shrink`, which a timeout calls for. */
export interface Group<Item> {
  items: () => Item[];
  shrink: () => boolean;
}

/**
 * Sends items in requests of bounded size, and returns one outcome for each, in order. `send` may
 * answer for only the first few. An item too large for any request gets `tooLarge`.
 */
export async function inGroups<Item, Outcome>(
  items: Item[],
  { most, tooLarge }: { most: number; tooLarge: Outcome },
  send: (group: Group<Item>) => Promise<Outcome[]>,
): Promise<Outcome[]> {
  const sizes = items.map((item) => toAsciiJson(item).length);
  const outcomes: Outcome[] = [];
  while (outcomes.length < items.length) {
    const start = outcomes.length;
    let bytes = 0;
    let count =
      sizes.slice(start, start + most).filter((size) => (bytes += size) <= GROUP_BYTES).length || 1;
    if ((sizes[start] ?? 0) > MAX_REQUEST_BYTES) {
      outcomes.push(tooLarge);
      continue;
    }
    const answered = await send({
      items: () => items.slice(start, start + count),
      shrink() {
        if (count === 1) return false;
        count = most = Math.ceil(count / 2);
        return true;
      },
    });
    if (!answered.length) throw glitch('The instance kit answered for none of the rows.');
    outcomes.push(...answered);
  }
  return outcomes;
}
