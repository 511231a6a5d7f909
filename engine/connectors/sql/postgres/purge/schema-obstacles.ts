import type { Obstacle } from '@/engine/connectors/purger';
import { SharelineError } from '@/engine/errors';
import { pickColumns } from '@/engine/plan/plan';
import { shortfallOf } from '@/engine/connectors/sql/postgres/fit';
import { nameOf } from './foreign-keys';
import type { Reach, Reached } from './reach';

type Guard = (reached: Reached) => Obstacle | false;

const isPartOfArchive = (name: string) => /^shareline_archive(_|$)/.test(name);
const listed = (names: string[]) => names.join(', ');
const dropOrDisable = 'Drop or disable it, or leave purge off.';

/** Nothing else is worth saying about a table that one of these refuses. */
const fundamentals: Guard[] = [
  ({ table, relation }) =>
    !relation.isTable && {
      cause: `${table.name} is a view or a foreign table, so what a delete would reach is unknown.`,
      remedy: 'Archive the table beneath it.',
    },
  ({ table, relation }) =>
    isPartOfArchive(relation.table) && {
      cause: `${table.name} is part of an archive, and may hold the only copy of purged records.`,
      remedy: 'Leave purge off, or archive another table.',
    },
  ({ table, habits: { heirs } }) =>
    heirs.length > 0 && {
      cause: `A delete from ${table.name} also reaches ${listed(heirs)}, which inherits from it and may have more columns.`,
      remedy: 'Archive each inheriting table by itself.',
    },
];

const onAnyTable: Guard[] = [
  ({ table, habits }) =>
    habits.hidesRows && {
      cause: `Row security may hide rows of ${table.name} from the account.`,
      remedy: 'Connect as the table’s owner, or as an account with BYPASSRLS.',
    },
  misfit,
];

const onLosingRows: Guard[] = [
  ({ table, habits }) =>
    !habits.mayLock && {
      cause: `The account may not lock rows of ${table.name}.`,
      remedy: 'Grant it UPDATE on the table, or on any one column.',
    },
  ({ table, habits }) =>
    !habits.mayDelete && {
      cause: `The account may not delete from ${table.name}.`,
      remedy: 'Grant it DELETE on the table.',
    },
  ({ table, relation }) => {
    const unreadable = relation.columns.filter(({ readable }) => !readable).map(({ name }) => name);
    return (
      unreadable.length > 0 && {
        cause: `The account cannot read ${listed(unreadable)} of ${table.name}.`,
        remedy: 'Grant it SELECT on the whole table.',
      }
    );
  },
  ({ table, habits: { onDelete } }) =>
    onDelete.length > 0 && {
      cause: `Deleting from ${table.name} sets off ${listed(onDelete)}, whose effects no archive holds.`,
      remedy: dropOrDisable,
    },
  ({ table, habits: { onInsert } }) =>
    onInsert.length > 0 && {
      cause: `A restore into ${table.name} would set off ${listed(onInsert)}, which can alter these or other rows.`,
      remedy: dropOrDisable,
    },
  ({ table, habits: { unvalidated } }) =>
    unvalidated.length > 0 && {
      cause: `Rows of ${table.name} may break ${listed(unvalidated)}, which is NOT VALID, and could then not be restored.`,
      remedy: 'Run ALTER TABLE or ALTER DOMAIN … VALIDATE CONSTRAINT, or drop the constraint.',
    },
  changedColumns,
];

const onClearing: Guard[] = [
  ({ table, habits }) =>
    !habits.mayUpdate && {
      cause: `The account may not update ${table.name}, whose references a restore puts back.`,
      remedy: 'Grant it UPDATE on the table.',
    },
  ({ table, habits: { onUpdate } }) =>
    onUpdate.length > 0 && {
      cause: `Clearing a reference in ${table.name} sets off ${listed(onUpdate)}, whose effects no archive holds.`,
      remedy: dropOrDisable,
    },
  ({ table, referrers, cleared }) => {
    const onward = referrers.filter((key) => key.parentColumns.some((c) => cleared.includes(c)));
    return (
      onward.length > 0 && {
        cause: `Clearing a reference in ${table.name} would pass on to ${listed(onward.map(nameOf))}.`,
        remedy: 'Make that foreign key refer to other columns, or leave purge off.',
      }
    );
  },
];

function changedColumns({ table, relation }: Reached): Obstacle | false {
  const known = new Map(table.columns.map(({ name, native }) => [name, native?.type]));
  const isSame =
    known.size === relation.columns.length &&
    relation.columns.every(({ name, type }) => known.get(name) === type);
  return (
    !isSame && {
      cause: `The columns of ${table.name} have changed since the run started.`,
      remedy: 'Run the archive again.',
    }
  );
}

/** Asks the very question that a write to the table will ask. */
function misfit({ table, relation, losesRows, cleared }: Reached): Obstacle | false {
  const columns = losesRows ? table.columns : pickColumns(table, [...table.key, ...cleared]);
  try {
    shortfallOf(relation, columns, table.key);
    return false;
  } catch (error) {
    if (!(error instanceof SharelineError)) throw error;
    return {
      cause: `A restore could not put the rows back. ${error.message}`,
      remedy:
        'Give the table a unique key that is not deferrable and compares exactly, and make any other identity column GENERATED BY DEFAULT.',
    };
  }
}

function obstaclesOn(reached: Reached): Obstacle[] {
  const ask = (guards: Guard[]) => guards.flatMap((guard) => guard(reached) || []);
  const fundamental = ask(fundamentals);
  if (fundamental.length > 0) return fundamental;
  return ask([
    ...onAnyTable,
    ...(reached.losesRows ? onLosingRows : []),
    ...(reached.cleared.length > 0 ? onClearing : []),
  ]);
}

/** What stands in the way whatever the rows hold. */
export function schemaObstacles({ tables, ties }: Reach): Obstacle[] {
  const unseen = ties.filter(({ key, child }) => !child && !key.visible);
  return [
    ...tables.flatMap(obstaclesOn),
    ...unseen.map(({ key, parent }) => ({
      cause: `${nameOf(key)} refers to ${parent.table.name}, and the account cannot see all of its rows.`,
      remedy: 'Grant it SELECT on that table, free of row security.',
    })),
  ];
}
