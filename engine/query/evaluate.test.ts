import { expect, test } from 'vitest';
import { check } from '@/testing/query-tables';
import { matches } from './evaluate';

test.each([
  ['priority>9007199254740992', '9007199254740993', true],
  ['priority<10', '9', true],
  ['cost=0.1', '0.100', true],
  ['cost>0.1', '0.10000000000000000001', true],
  ['cost<-0.5', '-0.45', false],
  ['title=ÉCOLE', 'école', true],
  ['titleLIKE5%', '50', false],
  ['title!=a', 'b', true],
  ['title!=a', '', false],
  ['titleNOT INa', null, false],
  ['active!=true', null, true],
  ['active=false', null, false],
  ['opened_at=2025-01-31 08:00:00.5', '2025-01-31 08:00:00.500000', true],
  ['opened_at>2025-01-31', '12025-01-01 00:00:00', true],
  ['due<1900-01-01', '2000-01-01 BC', true],
])('%s on %j is %s', async (text, cell, expected) => {
  expect(matches(await check(text, { isInstance: false }), () => cell)).toBe(expected);
});

test('a dot-walk asks for its dotted name', async () => {
  const record = { 'caller_id.manager.name': 'Ann' };
  expect(matches(await check('caller_id.manager.name=ann'), (field) => record[field])).toBe(true);
});

test('a term for an instance is refused, not guessed at', async () => {
  const condition = await check('titleSAMEASnumber');
  expect(() => matches(condition, () => 'a')).toThrow(/Only a ServiceNow instance/);
});
