import type {
  ArchiveStore,
  StoredArchive,
  StoredVersion,
  VersionQuery,
} from '@/engine/connectors/archive-store';
import { type Bundle, cellOf } from '@/engine/data/bundle';
import type { Key } from '@/engine/data/table';
import { explain, SharelineError } from '@/engine/errors';
import { checkQuery } from '@/engine/query/check';
import type { Condition } from '@/engine/query/condition';
import { matches } from '@/engine/query/evaluate';
import { toBundle } from './versions';

export interface ArchivePage {
  found: { version: StoredVersion; bundle: Bundle }[];
  /** Versions that are not what was written, whether or not they would match. */
  damaged: { key: Key; cause: string }[];
  /** As `range.after`, it continues behind the page. */
  cursor?: Key;
}

/** Each record's latest version that matches `condition`, checked against its hash. */
export async function* readArchive(
  store: ArchiveStore,
  archiveId: number,
  query: VersionQuery & { condition?: Condition },
  pageSize?: number,
): AsyncGenerator<ArchivePage> {
  for await (const versions of store.read(archiveId, query, pageSize)) {
    // A run under way may have added a shape since the last page.
    const shapes = await store.shapes(archiveId);
    const page: ArchivePage = { found: [], damaged: [], cursor: versions.at(-1)?.key };
    for (const version of versions) {
      try {
        const bundle = toBundle(version, shapes);
        const valueOf = (field: string) => cellOf(bundle.record, field);
        if (!query.condition || matches(query.condition, valueOf))
          page.found.push({ version, bundle });
      } catch (error) {
        if (!(error instanceof SharelineError)) throw error;
        page.damaged.push({ key: version.key, cause: explain(error) });
      }
    }
    yield page;
  }
}

/** An archive holds no referenced records, so its conditions cannot dot-walk. */
export function checkArchiveCondition(
  { table }: StoredArchive,
  { condition, timeZone }: { condition: string; timeZone: string },
): Promise<Condition> {
  const describe = async (): Promise<never> => {
    throw new SharelineError('invalid_condition', 'A condition on an archive cannot dot-walk.', {
      remedy: `Use the fields of ${table.name} itself.`,
    });
  };
  return checkQuery(condition, { table, describe, isInstance: false, timeZone, now: new Date() });
}
