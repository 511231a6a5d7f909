import type { Table } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';
import { checkInstanceOperand } from './check-instance';
import { type Clock, resolveTerm } from './check-portable';
import type { Condition, Term } from './condition';
import { invalid, locate } from './fault';
import { type DescribeTable, type FieldPath, followField } from './field-path';
import { keywordsField, operators } from './operators';
import { formatTerm, parseQuery, type QueryTerm, readingsOf, type TermParts } from './parse';
import { toServiceNow } from './to-servicenow';

export interface QueryContext extends Clock {
  table: Table;
  describe: DescribeTable;
}

interface Checked {
  /** Alternatives, one of which must hold. */
  terms: Term[];
  volatile: boolean;
}

/** The first way of splitting the term that names a real field. */
export async function findField(
  { text }: QueryTerm,
  { table, describe }: Pick<QueryContext, 'table' | 'describe'>,
): Promise<{ parts: TermParts; path: FieldPath }> {
  let firstFault: unknown;
  for (const parts of readingsOf(text)) {
    try {
      return { parts, path: await followField(parts.field, table, describe) };
    } catch (error) {
      if (!(error instanceof SharelineError && error.code === 'unknown_field')) throw error;
      firstFault ??= error;
    }
  }
  throw firstFault;
}

function requireInstance(what: string, { isInstance }: QueryContext): void {
  if (isInstance) return;
  throw invalid(
    `only a ServiceNow instance can evaluate ${what}.`,
    'Use a comparison, a text or list operator, or a date helper such as javascript:gs.daysAgo(7).',
  );
}

/** An instance gives no sign that a script failed to parse. */
function requireClosed(script: string): void {
  const code = script.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g, '');
  if (/['"]/.test(code) || code.split('(').length !== code.split(')').length) {
    throw invalid('the script has a bracket or a quote that is not closed.');
  }
}

async function checkRelatedList({ field, value }: TermParts, context: QueryContext) {
  const [, count, inner = ''] = /^((?:[<>]=?|!?=)\d+(?:,m2m)?)(?:\^(.*))?$/s.exec(value) ?? [];
  const [tableName = '', ...link] = field.split('.');
  if (!count) throw invalid('a related list needs a count, such as >=1.');
  const table = await context.describe(tableName);
  const { column } = await followField(link.join('.'), table, context.describe);
  if (!column.reference) throw invalid(`${field} is not a reference.`);
  const condition = await checkQuery(inner, { ...context, table });
  if (condition.blocks.length > 1) throw invalid('a related list cannot hold ^NQ.');
  const checked = [count, toServiceNow(condition)].filter(Boolean).join('^');
  return formatTerm({ field, operator: 'RLQUERY', value: checked });
}

async function checkTerm(term: QueryTerm, context: QueryContext): Promise<Checked> {
  if (term.operator === 'RLQUERY') {
    requireInstance('a related list', context);
    return { terms: [{ encoded: await checkRelatedList(term, context) }], volatile: true };
  }
  if (term.field === keywordsField) {
    requireInstance('a keyword search', context);
    if (term.operator !== '=' || !term.value) throw invalid(`write ${keywordsField}=word.`);
    return { terms: [{ encoded: formatTerm(term) }], volatile: true };
  }

  const { parts, path } = await findField(term, context);
  const { column, hops } = path;
  const { needs, types, volatile = false } = operators[parts.operator];
  if (needs === 'change') {
    throw invalid(
      `${parts.operator} compares a record with its previous values, which a table does not keep.`,
      'Test the present value instead.',
    );
  }
  if (column.withheld) {
    throw invalid(`${column.name} cannot be used in a condition.`, column.withheld);
  }
  if (column.displayOf) {
    throw invalid(`${column.name} exists only in copies.`, `Use ${column.displayOf}.`);
  }
  if (!types.includes(column.type)) {
    throw invalid(
      `${parts.operator} does not apply to ${column.name}, whose type is ${column.type}.`,
    );
  }
  const encoded = formatTerm(parts);
  if (needs === 'instance') {
    requireInstance(parts.operator, context);
    const walks = await checkInstanceOperand(parts, context.table, context.describe);
    return { terms: [{ encoded }], volatile: volatile || walks || hops.length > 0 };
  }

  const resolved = resolveTerm(parts, path, context);
  if (!resolved) {
    requireInstance('this script', context);
    requireClosed(parts.value);
    return { terms: [{ encoded }], volatile: true };
  }
  // Refuses now what could not be sent later.
  if (context.isInstance) toServiceNow({ blocks: [[resolved.terms]], volatile: false });
  return { terms: resolved.terms, volatile: resolved.relative || hops.length > 0 };
}

/**
 * Checks a query against its table and fixes its dates. An instance ignores a term that it does
 * not understand and returns every record, so whatever is in doubt is refused here.
 */
export async function checkQuery(text: string, context: QueryContext): Promise<Condition> {
  const query = parseQuery(
    text,
    context.table.columns.map(({ name }) => name),
  );
  const tables = new Map([[context.table.name, Promise.resolve(context.table)]]);
  const describe: DescribeTable = (name) => {
    const table = tables.get(name) ?? context.describe(name);
    tables.set(name, table);
    return table;
  };

  const condition: Condition = { blocks: [], volatile: false };
  for (const block of query.blocks) {
    const clauses: Term[][] = [];
    for (const clause of block) {
      const alternatives: Term[] = [];
      for (const term of clause) {
        const checked = await checkTerm(term, { ...context, describe }).catch((error: unknown) => {
          throw locate(error, term);
        });
        alternatives.push(...checked.terms);
        condition.volatile ||= checked.volatile;
      }
      clauses.push(alternatives);
    }
    condition.blocks.push(clauses);
  }
  return condition;
}
