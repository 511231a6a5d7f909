import { expect, test } from 'vitest';
import { check } from '@/testing/query-tables';
import { everyRecord, narrow, term } from './condition';
import { toServiceNow } from './to-servicenow';

const id = { name: 'id', label: 'Id', type: 'text' };
const only = (test, ...values) => toServiceNow(narrow(everyRecord, term(id, test, ...values)));

test('a cursor lands in every block', async () => {
  const condition = narrow(
    await check('priority=1^NQpriority=2^ORactive=true^EQ'),
    term(id, '>', 'x'),
  );
  expect(toServiceNow(condition)).toBe('priority=1^id>x^NQpriority=2^ORactive=true^id>x');
});

test('only a condition that selects everything is empty', () => {
  expect(toServiceNow(everyRecord)).toBe('');
  expect(only('IN')).toBe('idISEMPTY^idISNOTEMPTY');
  expect(only('NOT IN')).toBe('idISNOTEMPTY');
});

test('list items that would be misread become alternatives', () => {
  expect(only('IN', 'STANCEOFx', 'a', 'b,c', 'd')).toBe('idINa,d^ORid=STANCEOFx^ORid=b,c');
});

test.each([
  ['=', 'a^NQactive=true'],
  ['IN', 'a', ' JavaScript:gs.getUserID()'],
  ['!=', ''],
  ['=', 'NULL'],
  ['<', '=a'],
  ['BETWEEN', 'a@b', 'c'],
  ['NOT IN', 'a,b'],
])('%s %j is never sent', (...parts) => {
  expect(() => only(...parts)).toThrow(/ServiceNow cannot be asked/);
});
