import { toVersion } from '@/engine/archive/versions';
import type { Source } from '@/engine/connectors/connector';
import type { Coverage, PurgeResult } from '@/engine/connectors/purger';
import type { Bundle } from '@/engine/data/bundle';
import { currentBundles } from '@/engine/purge/current-bundles';
import { purgeRefusal } from '@/engine/purge/refusal';
import type { Database } from '@/engine/connectors/sql/postgres/database';
import { lockingDialect } from '@/engine/connectors/sql/postgres/dialect';
import { tableSql } from '@/engine/connectors/sql/postgres/names';
import type { Session } from '@/engine/connectors/sql/postgres/session';
import { PostgresSource } from '@/engine/connectors/sql/postgres/source';
import { findCircles } from './circles';
import { HeldRows } from './held-rows';
import { findReach, tablesOf } from './reach';
import { schemaObstacles } from './schema-obstacles';
import { findStrays } from './strays';
import { findWaiting } from './waiting';

/** A delete took other rows than were meant, and is undone. */
export class Miscount extends Error {}

/** The body of the deleting transaction. Whatever it relies on, it locks and then checks. */
export async function deleteUnchanged(
  database: Database,
  session: Session,
  coverage: Coverage,
  archived: Bundle[],
): Promise<PurgeResult> {
  const reach = await lockSchema(database, session, coverage);
  const source = new PostgresSource(database, 1, lockingDialect(database, session));
  const unchanged = await lockUnchanged(source, coverage, archived);

  const failed: PurgeResult['failed'] = [];
  let held = new HeldRows(database, reach, unchanged);
  for (;;) {
    const causes = new Map([...findCircles(held), ...(await findStrays(session, held))]);
    const waiting = await findWaiting(source, coverage.selection, held);
    if (causes.size + waiting.size === 0) break;
    for (const [{ key }, cause] of causes) failed.push({ key, cause });
    // The rows of a bundle that stays may in turn hang on another's.
    const others = held.bundles.filter((bundle) => !causes.has(bundle) && !waiting.has(bundle));
    held = new HeldRows(database, reach, others);
  }
  await deleteRows(session, held);
  const deleted = held.bundles.length;
  return { deleted, kept: archived.length - deleted - failed.length, failed };
}

/** Under this lock, no column, trigger or foreign key can be added to the tables. */
async function lockSchema(database: Database, session: Session, coverage: Coverage) {
  const tables = tablesOf(coverage).map(({ name }) => tableSql(database.parse(name)));
  await session.run(
    // Otherwise the planner scans whole tables for each batch, rather than look its keys up.
    'SET LOCAL random_page_cost = 0.1',
    `LOCK TABLE ${[...new Set(tables)].join(', ')} IN ROW EXCLUSIVE MODE`,
  );
  const reach = await findReach(database, session, coverage);
  const obstacles = schemaObstacles(reach);
  if (obstacles.length > 0) throw purgeRefusal(obstacles);
  return reach;
}

/**
 * The bundles that still match and are as they were archived. A row is locked before the rows
 * that refer to it are read, and no new row can refer to a locked one.
 */
async function lockUnchanged(
  source: Source,
  coverage: Coverage,
  archived: Bundle[],
): Promise<Bundle[]> {
  const keys = archived.map(({ key }) => key);
  const bundles = await currentBundles(source, coverage, keys);
  const present = new Set(bundles.map((bundle) => toVersion(bundle).hash));
  return archived.filter((bundle) => present.has(toVersion(bundle).hash));
}

/**
 * One statement, children first. Foreign keys are checked at its end, so rows may refer to one
 * another in any way, and a cascade finds nothing left to take.
 */
async function deleteRows(session: Session, held: HeldRows): Promise<void> {
  const tables = held.reach.tables.filter((table) => held.deleted(table).size > 0).reverse();
  if (tables.length === 0) return;
  const deletes = tables.map(
    (table, index) => `gone${index} AS (DELETE FROM ${tableSql(table.relation)} t
      WHERE ${held.among(table, 't', held.deleted(table))} RETURNING 1)`,
  );
  const counts = tables.map((_, index) => `(SELECT count(*)::integer FROM gone${index})`);
  const [result] = await session.rows<{ counts: number[] }>(
    `WITH ${deletes.join(', ')} SELECT ARRAY[${counts.join(', ')}] AS counts`,
  );
  const wrong = tables.find((table, index) => result?.counts[index] !== held.deleted(table).size);
  if (!wrong) return;
  const { name, key } = wrong.table;
  throw new Miscount(`${key.join(', ')} does not pick out exactly the archived rows of ${name}.`);
}
