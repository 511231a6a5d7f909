import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkArchiveCondition } from '@/engine/archive/read-archive';
import { matches } from '@/engine/query/evaluate';
import { conditionOnKey } from './key-condition';

const key = ['region', 'code'];
const columns = key.map((name) => ({ name, label: name, type: 'text' }));
const archive = { table: { name: 'parts', columns, key, ancestors: [] } };
const pieces = [
  'a',
  'A',
  '1',
  ' ',
  '^',
  '^NQ',
  '=',
  ',',
  '@',
  '%',
  '%5E',
  'NULL',
  'javascript:',
  'LIKE',
];
const value = fc.array(fc.constantFrom(...pieces), { maxLength: 3 }).map((parts) => parts.join(''));

test('an ordinary key has a condition', () => {
  expect(conditionOnKey(key, ['north', 'A 1'])).toBe('region=north^code=A 1');
});

test('a condition on a key selects that key and no other', () =>
  fc.assert(
    fc.asyncProperty(value, value, async (code, other) => {
      const condition = conditionOnKey(key, ['north', code]);
      if (condition === undefined) return;
      const checked = await checkArchiveCondition(archive, { condition, timeZone: 'UTC' });
      const selects = (held) => matches(checked, (field) => (field === 'code' ? held : 'north'));
      expect([selects(code), selects(other)]).toEqual([true, other === code]);
    }),
    { seed: 3, numRuns: 1000 },
  ));
