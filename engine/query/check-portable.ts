import type { Column } from '@/engine/data/table';
import type { PortableTerm, Test } from './condition';
import { type Moment, readHelper, readOffset, resolveMoment } from './date-helpers';
import { invalid } from './fault';
import type { FieldPath } from './field-path';
import { readLiteral } from './literal';
import { dateTypes, type Operator, operators, searchTests } from './operators';
import { splitValue, type TermParts } from './parse';
import { canonicalValue, formatTime } from './values';

export interface Clock {
  now: Date;
  timeZone: string;
  /** An instance keeps whole seconds, and can run the scripts that we cannot. */
  isInstance: boolean;
}

const relativeTests: Partial<Record<Operator, Test>> = {
  RELATIVEGT: '>',
  RELATIVEGE: '>=',
  RELATIVELT: '<',
  RELATIVELE: '<=',
};

/** `closes`: the moment is the last of a period that the term takes in or leaves out whole. */
function momentAsValue(moment: Moment, column: Column, clock: Clock, closes: boolean): string {
  if (!dateTypes.includes(column.type)) throw invalid(`${column.name} does not hold dates.`);
  const local = resolveMoment(moment, clock.now, clock.timeZone);
  if (column.type === 'date') return formatTime(local, 'yyyy-MM-dd');
  const seconds = formatTime(column.type === 'instant' ? local.toUTC() : local);
  // Without the fraction, the last second of a day would belong to neither day.
  return moment.edge === 'end' && closes && !clock.isInstance ? `${seconds}.999999` : seconds;
}

function literalAsValue(
  text: string,
  { operator, field }: TermParts,
  column: Column,
  clock: Clock,
) {
  if (!text)
    throw invalid(`${operator} needs a value.`, `To find empty ones, write ${field}ISEMPTY.`);
  if (/[\0\p{Cs}]/u.test(text)) throw invalid('the value holds a character that is not text.');
  if (searchTests.includes(operator)) return text;
  if (
    clock.isInstance &&
    column.reference?.column === 'sys_id' &&
    !/^([\da-f]{32}|global)$/i.test(text)
  ) {
    throw invalid(
      `${field} is a reference, so it holds a sys_id, not "${text}".`,
      `Compare a field of the record that it points to, as in ${field}.name${operator}${text}.`,
    );
  }
  return canonicalValue(text, column);
}

/** Each value of a term, as text or a moment. Nothing stands for a script that we cannot run. */
function operandsOf(parts: TermParts): (string | Moment | undefined)[] {
  const { operator, value } = parts;
  const { operand } = operators[operator];
  if (operand === 'offset') return [readOffset(value)];
  if (operand === 'period' && /^\d{4}-\d\d-\d\d$/.test(value)) {
    return (['start', 'end'] as const).map((edge) => ({ from: value, unit: 'day', ago: 0, edge }));
  }
  const values = splitValue(parts);
  if (operand === 'range' && values.length !== 2) {
    throw invalid('BETWEEN takes two values joined by @, as in priorityBETWEEN1@3.');
  }
  if (operand === 'period' && values.length !== 3) {
    throw invalid(`${operator} takes a date such as 2025-01-31, or label@start@end.`);
  }
  return values.slice(operand === 'period' ? 1 : 0).map((written) => {
    const duration = /^javascript:gs\.getDurationDate\('([^']*)'\)$/.exec(written)?.[1];
    return duration ?? readHelper(written) ?? readLiteral(written);
  });
}

/** The alternatives that a term stands for, or nothing if only an instance can evaluate it. */
export function resolveTerm(
  parts: TermParts,
  { hops, column }: FieldPath,
  clock: Clock,
): { terms: PortableTerm[]; relative: boolean } | undefined {
  const { operator } = parts;
  const test = (name: Test, values: string[]) => ({ hops, column, test: name, values });
  const operands = operandsOf(parts);
  const values = operands.flatMap((operand, index) => {
    if (operand === undefined) return [];
    const closes =
      operator === '<=' || operator === '>' || (index === 1 && !operator.endsWith('IN'));
    return typeof operand === 'string'
      ? literalAsValue(operand, parts, column, clock)
      : momentAsValue(operand, column, clock, closes);
  });
  if (values.length < operands.length) return undefined;
  // An instance searches a reference's display name, not the id that the column holds.
  if (clock.isInstance && column.reference && searchTests.includes(operator)) return undefined;

  const relative = operands.some((operand) => typeof operand === 'object' && !operand.from);
  if (operator === 'NOTON') {
    return { terms: [test('<', values.slice(0, 1)), test('>', values.slice(1))], relative };
  }
  const name = operator === 'ON' ? 'BETWEEN' : (relativeTests[operator] ?? (operator as Test));
  return { terms: [test(name, values)], relative };
}
