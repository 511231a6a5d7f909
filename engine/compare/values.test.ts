import { expect, test } from 'vitest';
import { differingFields } from './fields';
import { sameValue } from './values';

test.each([
  ['decimal', '1.50', '1.5', true],
  ['decimal', '-0.00', '0', true],
  ['decimal', '100', '1', false],
  ['decimal', '-1', '1', false],
  ['integer', '9007199254740993', '9007199254740992', false],
  ['float', '1.5e+20', '150000000000000000000', true],
  ['float', '1e-07', '0.0000001', true],
  ['float', 'NaN', 'Infinity', false],
  ['instant', '2024-01-01 08:00:00.500', '2024-01-01 08:00:00.5', true],
  ['instant', '2024-01-01 08:00:00.000', '2024-01-01 08:00:00', true],
  ['time', '08:00:10', '08:00:10.000001', false],
  ['text', '1.0', '1', false],
  ['text', 'a', 'A', false],
  ['text', 'a', 'a ', false],
  ['text', '', null, false],
  ['integer', '0', null, false],
])('as %s, %j and %j are the same: %s', (type, a, b, same) => {
  expect(sameValue(type, a, b)).toBe(same);
});

test('long values are shown where they part', () => {
  const around = (middle) => `${'a'.repeat(5000)}${middle}${'z'.repeat(5000)}`;
  const columns = [{ name: 'body', type: 'text' }];
  const [{ source, target }] = differingFields(columns, [around('ONE')], [around('TWO')]);
  expect(source).toMatch(/^…a{40}ONEz{257}…$/);
  expect(target).toMatch(/^…a{40}TWOz{257}…$/);
});
