import type { WriteResult } from '@/engine/connectors/connector';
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
  const failures = new Map<Key, string>();
  const taken = await takenByOthers(destination, all);
  const bundles = all.filter((bundle) => !taken.has(bundle));
  const counts = { written: 0, unchanged: 0, existing: taken.size, superseded: 0 };
  let relatedRows = 0;
  const rows = bundles.flatMap(({ key, record, related }) =>
    [record, ...related].map((member) => ({ key, member })),
  );
  const levels = [...groupBy(rows, ({ member }) => member.depth)].sort(([a], [b]) => a - b);

  for (const [depth, level] of levels) {
    for (const [shape, group] of groupBy(level, ({ member }) => member.shape)) {
      // A row that hangs on two records is written once.
      const owners = groupBy(
        group.filter(({ key }) => !failures.has(key)),
        ({ member }) => idOf(keyOf(member)),
      );
      const members = [...owners.values()].flatMap(([first]) => first?.member ?? []);
      const result = await destination.write(shape, members);
      for (const { key: rowKey, cause } of result.failed) {
        for (const { key } of owners.get(idOf(rowKey)) ?? group) {
          if (depth > 0 && !failures.has(key)) uncount(counts);
          failures.set(key, depth > 0 ? `A row of ${shape.name} failed. ${cause}` : cause);
        }
      }
      if (depth > 0) relatedRows += result.written;
      else for (const count of countNames) counts[count] += result[count];
    }
  }
  return { ...counts, relatedRows, failed: [...failures].map(([key, cause]) => ({ key, cause })) };
}

const countNames = ['written', 'unchanged', 'existing', 'superseded'] as const;

/** A record that was counted, and then failed on a related row, must count only as failed. */
function uncount(counts: Record<(typeof countNames)[number], number>): void {
  const count = countNames.find((name) => counts[name] > 0);
  if (count) counts[count]--;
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
