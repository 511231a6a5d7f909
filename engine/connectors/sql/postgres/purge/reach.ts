import { isDeepStrictEqual } from 'node:util';
import type { Coverage } from '@/engine/connectors/purger';
import type { Table } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';
import { type Relation, relationQuery } from '@/engine/connectors/sql/postgres/catalog';
import type { Database } from '@/engine/connectors/sql/postgres/database';
import type { Session } from '@/engine/connectors/sql/postgres/session';
import { type ForeignKey, foreignKeysQuery, toDependency } from './foreign-keys';
import { type Habits, habitsQuery } from './habits';

/** A table whose rows a purge deletes or alters. */
export interface Reached {
  /** As the archive knows it. */
  table: Table;
  /** Every way in which the archive spells its name. */
  names: string[];
  /** As it is now. */
  relation: Relation;
  habits: Habits;
  referrers: ForeignKey[];
  losesRows: boolean;
  /** The references that are set to null in rows that stay. */
  cleared: string[];
}

/** A foreign key to a table that loses rows. */
export interface Tie {
  key: ForeignKey;
  parent: Reached;
  /** Missing unless the archive holds the rows that refer through this key. */
  child?: Reached;
}

export interface Reach {
  /** The records' own table comes first. */
  tables: Reached[];
  ties: Tie[];
}

async function lookUp(database: Database, session: Session, tables: Table[]): Promise<Reached[]> {
  const found = await session.run(...tables.map(({ name }) => relationQuery(database.parse(name))));
  const byOid = new Map<number, Pick<Reached, 'table' | 'names' | 'relation'>>();
  for (const [index, table] of tables.entries()) {
    const relation = found[index]?.rows[0] as Relation | undefined;
    if (!relation) {
      throw new SharelineError('unknown_table', `The table ${table.name} is gone.`, {
        remedy: 'Run the archive again.',
      });
    }
    const entry = byOid.get(relation.oid) ?? { table, names: [], relation };
    entry.names.push(table.name);
    byOid.set(relation.oid, entry);
  }
  const details = await session.run(
    ...[...byOid.keys()].flatMap((oid) => [
      habitsQuery(oid),
      foreignKeysQuery(oid, database.settings.schema),
    ]),
  );
  return [...byOid.values()].map((entry, index) => ({
    ...entry,
    habits: details[2 * index]?.rows[0] as Habits,
    referrers: details[2 * index + 1]?.rows as ForeignKey[],
    losesRows: index === 0,
    cleared: [],
  }));
}

export const tablesOf = ({ selection, branches }: Coverage): Table[] => [
  selection.table,
  ...branches.map(({ table }) => table),
];

/** Lays what the archive covers over the foreign keys that the database has now. */
export async function findReach(
  database: Database,
  session: Session,
  coverage: Coverage,
): Promise<Reach> {
  const tables = await lookUp(database, session, tablesOf(coverage));

  function childOf(key: ForeignKey, parent: Reached): Reached | undefined {
    if (key.onDelete === 'set default' || key.onlyTo) return undefined;
    const child = tables.find(({ relation }) => relation.oid === key.oid);
    const { role } = toDependency(key, { name: parent.table.name, oid: parent.relation.oid });
    const isCovered = coverage.branches.some(
      (branch) =>
        branch.role === role &&
        child?.names.includes(branch.table.name) &&
        parent.names.includes(branch.parent ?? parent.table.name) &&
        isDeepStrictEqual([branch.columns, branch.parentColumns], [key.columns, key.parentColumns]),
    );
    return isCovered ? child : undefined;
  }

  const ties: Tie[] = [];
  const losing = new Set(tables.slice(0, 1));
  for (const parent of losing) {
    parent.losesRows = true;
    for (const key of parent.referrers) {
      const child = childOf(key, parent);
      ties.push({ key, parent, child });
      if (child && key.onDelete === 'delete') losing.add(child);
      else child?.cleared.push(...key.columns);
    }
  }
  return { tables, ties };
}
