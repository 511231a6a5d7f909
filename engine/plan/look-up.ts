import type { Source } from '@/engine/connectors/connector';
import type { Column, Table } from '@/engine/data/table';
import { explain, SharelineError } from '@/engine/errors';
import { checkQuery } from '@/engine/query/check';
import type { Condition } from '@/engine/query/condition';
import { didYouMean } from '@/engine/query/suggest';

// Turns the names that a user typed into what the source has under them.

export function findColumn(table: Table, name: string): Column {
  const column = table.columns.find((candidate) => candidate.name === name);
  if (!column) {
    const names = table.columns.map((candidate) => candidate.name);
    throw new SharelineError('unknown_field', `${table.name} has no field ${name}.`, {
      remedy: didYouMean(name, names),
    });
  }
  if (column.withheld) {
    throw new SharelineError('unsupported', `${name} cannot be copied.`, {
      remedy: column.withheld,
    });
  }
  return column;
}

/** The table under its own key, or under the one that `key` names. */
export async function describeWithKey(source: Source, name: string, key: string[]): Promise<Table> {
  const described = await source.describe(name);
  const table = key.length > 0 ? { ...described, key: [...new Set(key)] } : described;
  try {
    if (table.key.length === 0) {
      throw new SharelineError('no_usable_key', `${name} has no usable key.`, {
        remedy: 'Set key to the columns that are unique together and never empty.',
      });
    }
    for (const column of key) findColumn(table, column);
    if (key.length > 0) await source.checkKey(table);
    return table;
  } catch (error) {
    if (!(error instanceof SharelineError) || error.passing) throw error;
    const message = explain(error);
    throw new SharelineError(error.code, message, { problems: [{ path: ['key'], message }] });
  }
}

export function checkCondition(
  source: Source,
  table: Table,
  { condition, timeZone }: { condition: string; timeZone: string },
): Promise<Condition> {
  const { isInstance } = source;
  const describe = (name: string) => source.describe(name);
  return checkQuery(condition, { table, describe, isInstance, timeZone, now: new Date() });
}
