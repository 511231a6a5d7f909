import { invalid, locate, type Place } from './fault';
import { isScript, refuseSlips } from './literal';
import { type Operator, operators } from './operators';
import { unwrapPasted } from './pasted';

export const limits = { length: 4000, terms: 100, hops: 4 };

export interface TermParts {
  /** A column, or a dot-walk such as `caller_id.department.name`. */
  field: string;
  operator: Operator;
  /** As written. */
  value: string;
}

export type QueryTerm = TermParts & Place;

/** A query as written. It holds if, in any block, each clause has a true term. */
export interface Query<T extends TermParts = QueryTerm> {
  blocks: T[][][];
}

const spellings: [string, Operator][] = [
  ...(Object.keys(operators) as Operator[]).map((name): [string, Operator] => [name, name]),
  ['NOTLIKE', 'NOT LIKE'],
  ['NOTIN', 'NOT IN'],
];
spellings.sort(([a], [b]) => b.length - a.length);

const relatedList = /^RLQUERY([\w.]+),(.*)\^ENDRLQUERY$/s;
const example = 'Write each term as field, operator and value, as in active=true^priority<=2.';

/** A list filtered on an empty cell writes `field=` or `field=NULL`. */
function withEmptiness(parts: TermParts): TermParts {
  if (!/^!?=(NULL)?$/.test(parts.operator + parts.value)) return parts;
  return {
    field: parts.field,
    operator: parts.operator === '=' ? 'ISEMPTY' : 'ISNOTEMPTY',
    value: '',
  };
}

/**
 * Every way to split a term, likeliest first. Nothing divides field from operator, so only the
 * table can say for sure whether `PLUGININa` is about PLUG or PLUGIN.
 */
export function readingsOf(text: string): TermParts[] {
  const [, related, rest = ''] = relatedList.exec(text) ?? [];
  if (related) return [{ field: related, operator: 'RLQUERY', value: rest }];

  const likely: TermParts[] = [];
  const unlikely: TermParts[] = [];
  const lastStart = Math.min(text.search(/[!=<>]|$/), 300);
  for (let start = 1; start <= lastStart; start++) {
    const [spelling, operator] = spellings.find(([name]) => text.startsWith(name, start)) ?? [];
    if (!spelling || !operator || operator === 'RLQUERY') continue;
    const field = text.slice(0, start);
    const value = text.slice(start + spelling.length);
    const { operand } = operators[operator];
    if (/\s$/.test(field) || (operand === 'none' && value)) continue;
    const withinName = /[A-Z_]$/.test(field) && /^(IN|ON)$/.test(spelling);
    (withinName ? unlikely : likely).push(withEmptiness({ field, operator, value }));
  }
  return [...likely, ...unlikely];
}

/** A list's items, or the parts of a range or period. */
export function splitValue({ operator, value }: TermParts): string[] {
  const { operand } = operators[operator];
  if (operand === 'none') return [];
  if (operand === 'range' || operand === 'period') return value.split('@');
  // One script may give a whole list, and may have commas of its own.
  if (operand !== 'list' || /^javascript:\s*[^\s'"]/.test(value)) return [value];
  return value
    .replace(/,$/, '')
    .split(',')
    .map((item) => item.trim());
}

function readTerm(text: string): TermParts {
  if (text.startsWith('(')) {
    throw invalid(
      'encoded queries have no parentheses.',
      '^OR binds tighter than ^, and ^NQ starts an alternative: a^ORb^c is (a or b) and c.',
    );
  }
  if (text.startsWith('RLQUERY') && !relatedList.test(text)) {
    throw invalid('a related list term has the form RLQUERYtable.field,>=1^ENDRLQUERY.');
  }
  const [parts] = readingsOf(text);
  if (!parts || /\s(NOT|IS|LIKE|IN|AND|OR|BETWEEN)\b/.test(parts.field)) {
    throw /\s/.test(text)
      ? invalid(
          'this is not an encoded query, which has no spaces around its operators.',
          `${example} Join terms with ^ for AND and ^OR for OR.`,
        )
      : invalid('the term needs an operator and a value.', `${example} Operators are in capitals.`);
  }
  if (/^(==|=>|<>|!==)/.test(text.slice(parts.field.length))) {
    throw invalid('there is no such operator.', 'Use =, !=, <, <=, > or >=.');
  }
  if (operators[parts.operator].operand === 'list' && /^\(.*\)$/s.test(parts.value)) {
    throw invalid('a list takes no parentheses.', 'Write it as in stateIN1,2,3.');
  }
  if (parts.field.split('.').length - 1 > limits.hops) {
    throw invalid(`a dot-walk may follow at most ${limits.hops} references.`);
  }
  if (parts.operator !== 'RLQUERY' && !isScript(parts.value))
    splitValue(parts).forEach(refuseSlips);
  return parts;
}

/** The trimmed text between carets, with a related list term kept whole. */
function piecesOf(text: string): Place[] {
  const doubled = /\^\^(?!EQ|ORDERBY|\^*\s*$)/.exec(text);
  if (doubled) {
    throw locate(
      invalid(
        'two carets are ambiguous.',
        'Join terms with one. For a caret in a value, write javascript:"a\\u005eb".',
      ),
      { text: '^^', position: doubled.index },
    );
  }
  return [...text.matchAll(/(?:NQ)?RLQUERY.*?\^ENDRLQUERY|[^^\s][^^]*/gs)].map((match) => ({
    text: match[0].trimEnd(),
    position: match.index,
  }));
}

/** The keyword that a piece starts with, unless those letters begin a column such as ORIGIN. */
function keywordOf(piece: string, columns: string[]): string {
  const [keyword = ''] = /^(ORDERBY(DESC)?|GROUPBY|GOTO|OR|NQ|EQ$)/.exec(piece) ?? [];
  const startsWithColumn = (text: string) =>
    readingsOf(text).some(({ field }) => columns.includes(field.replace(/\..*/, '')));
  return keyword && startsWithColumn(piece) && !startsWithColumn(piece.slice(keyword.length))
    ? ''
    : keyword;
}

/** Checks syntax only. `columns` settles names that begin like a keyword. */
export function parseQuery(pasted: string, columns: string[] = []): Query {
  if (pasted.length > limits.length) {
    throw invalid(
      `The condition has ${pasted.length} characters, and the limit is ${limits.length}.`,
      'To send particular records, list their ids in the share instead.',
    );
  }
  let block: QueryTerm[][] = [];
  const blocks = [block];
  let terms = 0;
  let ended = false;

  for (const piece of piecesOf(unwrapPasted(pasted))) {
    try {
      const keyword = keywordOf(piece.text, columns);
      const text = piece.text.slice(keyword.length).trimStart();
      if (/^(ORDERBY|GROUPBY)/.test(keyword)) {
        if (/^[\p{L}\p{N}_.$]*$/u.test(text)) continue;
        throw invalid(`${keyword} takes one field name.`, 'Put a ^ before the next term.');
      }
      ended ||= keyword === 'EQ';
      if (keyword === 'EQ') continue;
      if (ended) throw invalid('an instance ignores what follows ^EQ.', 'Remove the ^EQ.');
      if (++terms > limits.terms)
        throw invalid(`a condition may have at most ${limits.terms} terms.`);

      const previous = block.at(-1);
      if ((keyword === 'OR' || keyword === 'NQ') && !(previous && text)) {
        throw invalid(`^${keyword} needs a term on each side.`);
      }
      const position = piece.position + piece.text.length - text.length;
      const term = { ...readTerm(text), text, position };
      if (keyword === 'OR') previous?.push(term);
      else if (keyword === 'NQ') blocks.push((block = [[term]]));
      else block.push([term]);
    } catch (error) {
      throw locate(error, piece);
    }
  }
  return { blocks };
}

export function formatTerm({ field, operator, value }: TermParts): string {
  return operator === 'RLQUERY' ? `RLQUERY${field},${value}^ENDRLQUERY` : field + operator + value;
}

export function joinBlocks(blocks: string[][][]): string {
  return blocks.map((block) => block.map((clause) => clause.join('^OR')).join('^')).join('^NQ');
}
