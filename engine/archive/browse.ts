import type { ArchiveStore, StoredArchive } from '@/engine/connectors/archive-store';
import { shorten, type Sample } from '@/engine/browse/rows';
import { type Bundle, keyOf, type Member } from '@/engine/data/bundle';
import type { Key } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';
import { checkArchiveCondition, readArchive } from './read-archive';
import { readableColumns } from './read-bundles';
import { openVersions } from './versions';

/** A search that finds little gives back what it has after this many records, and a place to go on. */
const mostRecordsScanned = 100_000;
const mostVersionsShown = 50;

export async function findArchive(store: ArchiveStore, name: string): Promise<StoredArchive> {
  const archive = (await store.list()).find((candidate) => candidate.name === name);
  if (archive) return archive;
  throw new SharelineError('not_found', `The database holds no archive named ${name}.`, {
    remedy: 'Run the archive first.',
  });
}

function valuesOf({ shape, cells }: Member): Sample['rows'][number] {
  return Object.fromEntries(
    shape.columns.map(({ name }, index) => [name, shorten(cells[index]) ?? null]),
  );
}

interface Search {
  /** Text to find anywhere in a record or its related rows. */
  search: string;
  condition: string;
  timeZone: string;
  asOfRun?: number;
  after?: Key;
  rows: number;
}

export async function searchArchive(
  store: ArchiveStore,
  archive: StoredArchive,
  search: Search,
): Promise<Sample> {
  const { asOfRun, after, rows: limit } = search;
  const query = { asOfRun, range: { after }, containing: search.search };
  const condition = await checkArchiveCondition(archive, search);
  const pageSize = search.condition ? 2000 : limit + 1;
  const bundles: Bundle[] = [];
  let next: Key | undefined;
  let scanned = 0;
  for await (const page of readArchive(store, archive.id, { ...query, condition }, pageSize)) {
    bundles.push(...page.found.map(({ bundle }) => bundle));
    scanned += pageSize;
    next =
      bundles.length > limit
        ? bundles[limit - 1]?.key
        : scanned >= mostRecordsScanned
          ? page.cursor
          : undefined;
    if (next) break;
  }
  const { table } = archive;
  const rows = bundles.slice(0, limit).map(({ record }) => valuesOf(record));
  return { columns: readableColumns(table), key: table.key, rows, next };
}

/** A record's versions, newest first, each with what changed since the one before. */
export async function recordHistory(store: ArchiveStore, archive: StoredArchive, key: Key) {
  const [history, runs] = await Promise.all([
    store.history(archive.id, key),
    store.runs(archive.id),
  ]);
  if (history.length === 0)
    throw new SharelineError('not_found', `${archive.name} holds no such record.`);
  const { found, damaged } = openVersions(
    history.slice(0, mostVersionsShown + 1),
    await store.shapes(archive.id),
  );
  const versions = found.slice(0, mostVersionsShown).map(({ version: { run }, bundle }, index) => ({
    run,
    archivedAt: runs.find(({ number }) => number === run)?.startedAt,
    /** The first completed run that gives this version, to restore it as of. */
    asOfRun: runs.find(
      ({ number, completedAt }) =>
        completedAt && number >= run && number < (found[index - 1]?.version.run ?? Infinity),
    )?.number,
    table: bundle.record.shape.name,
    columns: bundle.record.shape.columns,
    values: valuesOf(bundle.record),
    related: bundle.related.map((member) => ({ ...identify(member), values: valuesOf(member) })),
    changes: changesSince(found[index + 1]?.bundle, bundle),
  }));
  return {
    key,
    total: history.length,
    versions,
    damagedRuns: damaged.map(({ version }) => version.run),
  };
}

function identify(member: Member) {
  return { role: member.shape.role, table: member.shape.name, key: keyOf(member) };
}

function changesSince(before: Bundle | undefined, after: Bundle) {
  if (!before) return null;
  const fieldsOf = ({ shape, cells }: Member) =>
    new Map(shape.columns.map(({ name }, index) => [name, cells[index]]));
  const rowsOf = ({ related }: Bundle) =>
    new Map(related.map((member) => [JSON.stringify(identify(member)), member]));
  const [oldFields, newFields] = [fieldsOf(before.record), fieldsOf(after.record)];
  const [oldRows, newRows] = [rowsOf(before), rowsOf(after)];
  return {
    fields: [...new Set([...newFields.keys(), ...oldFields.keys()])]
      .filter((field) => oldFields.get(field) !== newFields.get(field))
      .map((field) => ({
        field,
        from: shorten(oldFields.get(field)),
        to: shorten(newFields.get(field)),
      })),
    related: [...new Map([...oldRows, ...newRows])].flatMap(([id, member]) => {
      const [was, is] = [oldRows.get(id), newRows.get(id)];
      if (JSON.stringify(was?.cells) === JSON.stringify(is?.cells)) return [];
      return {
        ...identify(member),
        change: was && is ? 'changed' : is ? 'added' : 'removed',
      } as const;
    }),
  };
}
