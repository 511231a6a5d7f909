/** Insertions, deletions, substitutions and swaps of neighbours that turn one text into the other. */
function editDistance(from: string, to: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 1; i <= from.length; i++) {
    const row = [i];
    for (let j = 1; j <= to.length; j++) {
      const swapped = from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1];
      row[j] = Math.min(
        (previous[j] ?? 0) + 1,
        (row[j - 1] ?? 0) + 1,
        (previous[j - 1] ?? 0) + (from[i - 1] === to[j - 1] ? 0 : 1),
        swapped ? (twoBack[j - 2] ?? 0) + 1 : Infinity,
      );
    }
    [twoBack, previous] = [previous, row];
  }
  return previous[to.length] ?? 0;
}

const lettersOf = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');

/** The candidate most like `name`, ignoring case and separators, if any is within `maxEdits`. */
export function closest(
  name: string,
  candidates: Iterable<string>,
  maxEdits = Math.min(3, Math.ceil(name.length / 4)),
): string | undefined {
  const wanted = lettersOf(name);
  let best: string | undefined;
  let bestEdits = maxEdits + 1;
  for (const candidate of candidates) {
    const letters = lettersOf(candidate);
    if (Math.abs(letters.length - wanted.length) >= bestEdits) continue;
    const edits = editDistance(wanted, letters);
    if (edits < bestEdits) [best, bestEdits] = [candidate, edits];
  }
  return best;
}

/** "Did you mean priority?", or nothing if no candidate is close. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const match = closest(name, candidates);
  return match && `Did you mean ${match}?`;
}
