import type { Table } from '@/engine/data/table';
import { readOffset } from './date-helpers';
import { invalid } from './fault';
import { type DescribeTable, followField } from './field-path';
import { type Operator, operators } from './operators';
import type { TermParts } from './parse';

const gap: [RegExp, string] = [
  /^[\w.]+@(minute|hour|day|week|month|quarter|year)@(before|after|before or after)@\d+$/,
  'closed_at@day@before@1',
];
const sysId: [RegExp, string] = [/^[\da-f]{32}$/, 'the sys_id of a dynamic filter'];

/** The form of each operand that has one, and an example. */
const forms: Partial<Record<Operator, [RegExp, string]>> = {
  MORETHAN: gap,
  LESSTHAN: gap,
  DYNAMIC: sysId,
  DATEPART: [
    /^[^@]*@javascript:gs\.datePart\('\w+', ?'\w+', ?'(EE|LT|LE|GT|GE)'\)$/,
    "Monday@javascript:gs.datePart('dayofweek','monday','EE')",
  ],
};

/** Checks what follows an operator that only an instance knows. Says whether it dot-walks. */
export async function checkInstanceOperand(
  { operator, value }: TermParts,
  table: Table,
  describe: DescribeTable,
): Promise<boolean> {
  const { operand } = operators[operator];
  if (operand !== 'none' && !value) throw invalid(`${operator} needs a value.`);
  const form = forms[operator];
  if (form && !form[0].test(value)) throw invalid(`${operator} is followed by ${form[1]}.`);
  if (operand === 'offset') readOffset(value);
  if (operator === 'INSTANCEOF') await describe(value);
  if (operand !== 'field' && form !== gap) return false;
  const other = await followField(form ? value.replace(/@.*/, '') : value, table, describe);
  return other.hops.length > 0;
}
