import type { Option } from './select';

/** The options that hold every word typed: exact matches, then those that start so, then the rest. */
export function searchOptions<Item extends Option>(
  options: readonly Item[],
  search: string,
): readonly Item[] {
  const typed = search.trim().toLowerCase();
  if (!typed) return options;
  const words = typed.split(/\s+/);
  const ranks: [Item[], Item[], Item[]] = [[], [], []];
  for (const option of options) {
    const names = [option.value.toLowerCase(), option.label.toLowerCase()];
    const text = [...names, option.hint?.toLowerCase()].join(' ');
    if (names.includes(typed)) ranks[0].push(option);
    else if (names.some((name) => name.startsWith(typed))) ranks[1].push(option);
    else if (words.every((word) => text.includes(word))) ranks[2].push(option);
  }
  return ranks.flat();
}
