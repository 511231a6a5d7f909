import type { ShareValues } from './share-values';

type Ids = NonNullable<ShareValues['ids']>;

/** A value is quoted, as in a CSV file, if it holds a separator. */
const value = /\s*"((?:[^"]|"")*)"|([^,\t]+)/g;

/** Ids as people paste them: one to a line, or divided by commas where the key is one column. */
export function readIds(text: string, keyLength: number): Ids {
  const lines = text
    .split(/\r?\n/)
    .map((line) =>
      [...line.matchAll(value)]
        .map(([, quoted, bare = '']) => quoted?.replaceAll('""', '"') ?? bare.trim())
        .filter(Boolean),
    );
  return keyLength > 1 ? lines.filter((line) => line.length > 0) : lines.flat();
}

export function showIds(ids: Ids): string {
  const show = (part: string | number) =>
    /[",\t]|^\s|\s$/.test(String(part)) ? `"${String(part).replaceAll('"', '""')}"` : part;
  return ids.map((id) => [id].flat().map(show).join(', ')).join('\n');
}
