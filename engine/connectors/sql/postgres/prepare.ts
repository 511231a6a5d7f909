import type { Column, TableShape } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';
import { relationQuery, type Relation } from './catalog';
import type { Database } from './database';
import { sqlState } from './errors';
import { incompatible, shortfallOf, type Shortfall } from './fit';
import { identifier, literal, maxNameBytes, spell, tableSql, type TableName } from './names';
import type { Session } from './session';
import { standInFor, valueTypeOf, wantedType } from './types';

function checkShape(name: TableName, shape: TableShape): void {
  const names = [name.schema ?? '', name.table, ...shape.columns.map((column) => column.name)];
  const tooLong = names.find((text) => Buffer.byteLength(text) > maxNameBytes);
  if (tooLong) {
    throw incompatible(
      `The name ${tooLong} is longer than the ${maxNameBytes} bytes that PostgreSQL keeps.`,
      'Choose a shorter target table, or leave the column out of the share’s fields.',
    );
  }
  if (shape.key.length === 0) {
    throw new SharelineError('no_usable_key', `Rows for ${shape.name} have no key.`, {
      remedy: 'Name one in the share.',
    });
  }
}

function shortfallFor(relation: Relation, shape: TableShape): Shortfall {
  const shortfall = shortfallOf(relation, shape.columns, shape.key);
  const sent = new Set(shape.columns.map((column) => column.name));
  const unfilled = relation.columns.find((c) => c.notNull && !c.hasDefault && !sent.has(c.name));
  if (!unfilled) return shortfall;
  throw incompatible(
    `Column ${unfilled.name} of ${spell(relation)} needs a value, and the share sends none.`,
    'Give the column a default, let it be null, or add it to the share’s fields.',
  );
}

/** Another server wrote the type's name, so nothing but a name may get into our statement. */
const plainTypeName = /^(?:[\w .()[\]]|,-?|"[\w ]+")+$/;

/**
 * Reuses built-in types, and enums and extension types of the same name. A domain or composite
 * type of the same name may be defined otherwise, and the reg* types point into their own database.
 */
async function definitionsOf(session: Session, columns: Column[]): Promise<Map<Column, string>> {
  const candidates = [...new Set(columns.map(wantedType))].filter((t) => plainTypeName.test(t));
  const known = await session.rows<{ name: string }>(
    `SELECT name FROM unnest(ARRAY[${candidates.map(literal).join(', ')}]::text[]) name
    JOIN pg_type t ON t.oid = to_regtype(regexp_replace(name, '\\[\\]$', ''))
    WHERE CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace
      THEN t.typname !~ '^(reg|pg_n|pg_dep|pg_mcv)' AND t.typtype NOT IN ('p', 'c')
      ELSE t.typtype IN ('b', 'e') END`,
  );
  const usable = new Set(known.map(({ name }) => name));
  return new Map(
    columns.map((column) => {
      const type = wantedType(column);
      return [column, usable.has(type) ? type : standInFor(type)];
    }),
  );
}

async function create(session: Session, name: TableName, shape: TableShape): Promise<string[]> {
  const types = await definitionsOf(session, shape.columns);
  const columns = [...types].map(([column, type]) => `${identifier(column.name)} ${type}`);
  const key = `PRIMARY KEY (${shape.key.map(identifier).join(', ')})`;
  await session.run(`CREATE TABLE ${tableSql(name)} (${[...columns, key].join(', ')})`);
  return [`Created the table ${spell(name)}.`];
}

async function alter(session: Session, relation: Relation, shape: TableShape): Promise<string[]> {
  const { missing, narrow } = shortfallFor(relation, shape);
  const additions = [...(await definitionsOf(session, missing))].map(([{ name }, type]) => ({
    sql: `ADD ${identifier(name)} ${type}`,
    words: `Added the column ${name} (${type}) to ${shape.name}.`,
  }));
  const widenings = narrow.map(({ stored, type }) => {
    const column = identifier(stored.name);
    // A direct cast from a float drops digits or invents them.
    const isFloat = valueTypeOf(stored.type.replace('[]', '')) === 'float';
    return {
      sql: `ALTER ${column} TYPE ${type}${isFloat ? ` USING ${column}::text::${type}` : ''}`,
      words: `Widened the column ${stored.name} of ${shape.name} from ${stored.type} to ${type}.`,
    };
  });
  const changes = [...additions, ...widenings];
  if (changes.length === 0) return [];
  await session.run(`ALTER TABLE ${tableSql(relation)} ${changes.map((c) => c.sql).join(', ')}`);
  return changes.map((change) => change.words);
}

function explainRefusal(error: unknown, table: string): unknown {
  if (!(error instanceof SharelineError) || error.passing || !sqlState(error)) return error;
  const message = `${table} could not be made to hold the source’s columns. ${error.message}`;
  if (error.code === 'access_denied' || error.code === 'unknown_table') {
    return new SharelineError(error.code, message, { remedy: error.remedy });
  }
  return incompatible(message, 'Change the table by hand, or leave the column out of the share.');
}

export async function prepare(database: Database, shape: TableShape): Promise<string[]> {
  const name = database.parse(shape.name);
  checkShape(name, shape);
  const [seen] = await database.rows<Relation>(relationQuery(name));
  if (seen) {
    const { missing, narrow } = shortfallFor(seen, shape);
    if (missing.length + narrow.length === 0) return [];
  }
  try {
    return await database.transaction(async (session) => {
      // Workers take turns, and each looks again at what the one before it left.
      const [relation] = await session.rows<Relation>(
        `SELECT pg_advisory_xact_lock(hashtext('shareline'), hashtext(${literal(name.table)}))`,
        relationQuery(name),
      );
      return relation ? alter(session, relation, shape) : create(session, name, shape);
    });
  } catch (error) {
    throw explainRefusal(error, shape.name);
  }
}
