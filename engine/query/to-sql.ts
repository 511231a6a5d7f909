import type { Column } from '@/engine/data/table';
import {
  type Condition,
  matchesEmpty,
  type PortableTerm,
  requirePortable,
  type Term,
} from './condition';
import { searchTests, textTypes } from './operators';

/** What differs between databases. */
export interface QueryDialect {
  identifier(name: string): string;
  /** A table that a reference points to, quoted. */
  table(name: string): string;
  /** Binds a canonical value, and gives a placeholder that compares exactly with `column`. */
  parameter(value: string, column: Column): string;
  /** `expression` as lower-case text that sorts by code point. */
  foldedText(expression: string): string;
}

export interface SqlOptions {
  /** What the statement calls the condition's table, unquoted. */
  alias: string;
  dialect: QueryDialect;
}

const always = '1 = 1';
const never = '1 = 0';

function join(parts: string[], word: 'AND' | 'OR'): string {
  if (parts.length > 1) return `(${parts.join(` ${word} `)})`;
  return parts[0] ?? (word === 'AND' ? always : never);
}

function qualified(column: string, { alias, dialect }: SqlOptions): string {
  return `${dialect.identifier(alias)}.${dialect.identifier(column)}`;
}

/** Holds where the column has a value that passes, so never where it is empty. */
function testValue({ column, test, values }: PortableTerm, options: SqlOptions): string {
  const { dialect } = options;
  const stored = qualified(column.name, options);
  const asText = textTypes.includes(column.type) || searchTests.includes(test);
  // Other types are compared bare, so that their indexes serve.
  const left = asText ? dialect.foldedText(stored) : stored;
  const bind = (value = '') =>
    asText
      ? dialect.foldedText(
          dialect.parameter(value, { name: column.name, label: column.label, type: 'text' }),
        )
      : dialect.parameter(value, column);
  const present = asText ? `${left} <> ''` : `${left} IS NOT NULL`;
  const ifPresent = (sql: string) => (asText ? join([present, sql], 'AND') : sql);
  const like = (before: string, after: string) =>
    `LIKE ${bind(before + values.join('').replace(/[!%_[]/g, '!$&') + after)} ESCAPE '!'`;
  const list = () => `(${values.map((value) => bind(value)).join(', ')})`;

  switch (test) {
    case 'ISEMPTY':
      return never;
    case 'ISNOTEMPTY':
      return present;
    case 'IN':
      return values.length > 0 ? ifPresent(`${left} IN ${list()}`) : never;
    case 'NOT IN':
      return values.length > 0 ? ifPresent(`${left} NOT IN ${list()}`) : present;
    case 'BETWEEN':
      return ifPresent(`${left} BETWEEN (${bind(values[0])}) AND (${bind(values[1])})`);
    case 'LIKE':
      return `${left} ${like('%', '%')}`;
    case 'NOT LIKE':
      return ifPresent(`${left} NOT ${like('%', '%')}`);
    case 'STARTSWITH':
      return `${left} ${like('', '%')}`;
    case 'ENDSWITH':
      return `${left} ${like('%', '')}`;
    default:
      return ifPresent(`${left} ${test === '!=' ? '<>' : test} ${bind(values[0])}`);
  }
}

function followHops(term: PortableTerm, options: SqlOptions): string {
  const [hop, ...hops] = term.hops;
  if (!hop) return testValue(term, options);
  const { alias, dialect } = options;
  const inner = { alias: `${alias}_`, dialect };
  return (
    `EXISTS (SELECT 1 FROM ${dialect.table(hop.table)} ${dialect.identifier(inner.alias)}` +
    ` WHERE ${qualified(hop.key, inner)} = ${qualified(hop.column, options)}` +
    ` AND ${followHops({ ...term, hops }, inner)})`
  );
}

function termToSql(term: PortableTerm, options: SqlOptions): string {
  if (!matchesEmpty(term)) return followHops(term, options);
  // A dot-walk is also empty where a reference on the way is, so ask that the opposite fail.
  const opposite = followHops(
    { ...term, test: term.test === 'ISEMPTY' ? 'ISNOTEMPTY' : '=' },
    options,
  );
  if (term.hops.length > 0) return `NOT ${opposite}`;
  return `(${qualified(term.column.name, options)} IS NULL OR NOT (${opposite}))`;
}

/** One boolean expression. Values reach the database only through `dialect.parameter`. */
export function toSql({ blocks }: Condition, options: SqlOptions): string {
  const clauseToSql = (clause: Term[]) =>
    join(
      clause.map((term) => termToSql(requirePortable(term), options)),
      'OR',
    );
  return join(
    blocks.map((block) => join(block.map(clauseToSql), 'AND')),
    'OR',
  );
}
