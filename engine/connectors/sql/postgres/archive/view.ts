import { identifier, literal, maxNameBytes } from '@/engine/connectors/sql/postgres/names';
import { system, valueTypeOf, wantedType } from '@/engine/connectors/sql/postgres/types';
import type { Column } from '@/engine/data/table';
import type { Tables } from './tables';

export function viewNameFor(archiveName: string): string {
  const words = archiveName.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return ['archived', ...words].join('_').slice(0, maxNameBytes - 11);
}

/** PostgreSQL's text has no room for these. The version keeps them; the view shows U+FFFD. */
const unstorableEscape = String.raw`(?<!\\)((?:\\\\)*)\\u(0000|d[89a-f]..)`;

function typedValue(column: Column, { typed }: Tables): string {
  const text = `(fields ->> ${literal(column.name)})`;
  // Types of the source's own, such as enums, need not exist here.
  const isCommon = !['text', 'other'].includes(valueTypeOf(wantedType(column)));
  if (!isCommon) return text;
  const type = wantedType(column).replace(/\(.*\)/, '');
  if (column.type === 'instant') {
    return `(${typed}(${text}, NULL::timestamp) AT TIME ZONE 'UTC')`;
  }
  return column.native?.system === system ? `${text}::${type}` : `${typed}(${text}, NULL::${type})`;
}

/** Selects each record's latest version as typed columns. */
export function viewQuery(tables: Tables, archiveId: number, columns: Column[]): string {
  const list = columns.map(
    (column) => `${typedValue(column, tables)} AS ${identifier(column.name)}`,
  );
  const record = `regexp_replace(record, ${literal(unstorableEscape)}, ${literal('\\1\uFFFD')}, 'g')::json`;
  return `SELECT ${list.join(', ')}
    FROM (
      SELECT DISTINCT ON (key) ARRAY(SELECT json_array_elements_text(${record})) AS cells
      FROM ${tables.version} WHERE archive = ${archiveId} ORDER BY key DESC, run DESC
    ) latest
    JOIN ${tables.shape} shape ON shape.archive = ${archiveId} AND shape.id = cells[1],
    LATERAL (SELECT jsonb_object(shape.columns, cells[2:]) AS fields OFFSET 0) record`;
}
