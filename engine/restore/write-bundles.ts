import type { WriteResult } from '@/engine/connectors/connector';
import { addResults, emptyResult } from '@/engine/connectors/sql/rows';
import { type Bundle, keyOf } from '@/engine/data/bundle';
import { groupBy } from '@/engine/data/group-by';
import type { Key } from '@/engine/data/table';
import { Destination, type Restoring } from './destination';

const idOf = (key: Key) => JSON.stringify(key);

/** Writes the records, then their related rows by depth. A record fails if any row of it does. */
export async function writeBundles(
  restoring: Restoring,
  all: Bundle[],
): Promise<WriteResult & { relatedRows: number }> {
  const destination = new Destination(restoring);
  const taken = await takenByOthers(destination, all);
  const bundles = all.filter((bundle) => !taken.has(bundle));
  let result = { ...emptyResult(), existing: taken.size };
  for (const [shape, group] of groupBy(bundles, ({ record }) => record.shape)) {
    result = addResults(
      result,
      await destination.write(
        shape,
        group.map(({ record }) => record),
      ),
    );
  }

  const failed = new Set(result.failed.map(({ key }) => idOf(key)));
  const standing = bundles.filter(
    ({ key, related }) => related.length > 0 && !failed.has(idOf(key)),
  );
  const { written: relatedRows, causes } = await writeRelated(destination, standing);
  for (const [key, cause] of causes) {
    // The record was counted when it was written, and must now count only as failed.
    const count = (['written', 'unchanged', 'existing'] as const).find((name) => result[name] > 0);
    if (count) result[count]--;
    result.failed.push({ key, cause });
  }
  return { ...result, relatedRows };
}

async function writeRelated(destination: Destination, bundles: Bundle[]) {
  const causes = new Map<Key, string>();
  let written = 0;
  const rows = bundles.flatMap(({ key, related }) => related.map((member) => ({ key, member })));
  const levels = [...groupBy(rows, ({ member }) => member.depth)].sort(([a], [b]) => a - b);
  for (const [, level] of levels) {
    for (const [shape, group] of groupBy(level, ({ member }) => member.shape)) {
      // A row that hangs on two records is written once.
      const owners = groupBy(
        group.filter(({ key }) => !causes.has(key)),
        ({ member }) => idOf(keyOf(member)),
      );
      const members = [...owners.values()].flatMap(([first]) => first?.member ?? []);
      const result = await destination.write(shape, members);
      written += result.written;
      for (const { key: rowKey, cause } of result.failed) {
        for (const { key } of owners.get(idOf(rowKey)) ?? group)
          causes.set(key, `A row of ${shape.name} failed. ${cause}`);
      }
    }
  }
  return { written, causes };
}

/**
 * A database may have given a purged record's key to a new one, which must not inherit its rows.
 * So unless the restore overwrites, rows are added only to a record that is as it was archived.
 */
async function takenByOthers(destination: Destination, bundles: Bundle[]) {
  const taken = new Set<Bundle>();
  const { insertOnly, source } = destination.restoring;
  if (!insertOnly || source.isInstance) return taken;
  const withRows = bundles.filter(({ related }) => related.length > 0);
  for (const [shape, group] of groupBy(withRows, ({ record }) => record.shape)) {
    const held = await destination.read(
      shape,
      group.map(({ record }) => record),
    );
    for (const bundle of group) {
      const cells = held.get(idOf(bundle.key));
      if (cells?.some((cell, index) => cell !== bundle.record.cells[index])) taken.add(bundle);
    }
  }
  return taken;
}
