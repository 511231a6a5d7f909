import { expect, test } from 'vitest';
import { columnFrom } from './columns';
import { decodeRows } from './values';

const typed = (type, scalarType) =>
  columnFrom('field', { internal_type: type, 'internal_type.scalar_type': scalarType });
const decode = (column, field) => decodeRows([{ field }], [column])[0][0];

test.each([
  ['string', '  padded  ', '  padded  '],
  ['string', '', null],
  ['string', undefined, undefined],
  ['boolean', 'false', 'false'],
  ['longint', '9007199254740993', '9007199254740993'],
  ['float', '0.0000001', '0.0000001'],
  ['glide_date_time', '2024-02-29 23:59:59', '2024-02-29 23:59:59'],
  ['glide_duration', '1971-02-05 00:00:00', String(400 * 86400)],
  ['glide_duration', '1970-01-01 00:00:00', '0'],
  ['timer', '1969-12-31 23:59:00', '-60'],
  ['glide_duration', '', null],
  ['glide_duration', undefined, undefined],
  ['glide_time', '1970-01-01 12:34:56', '12:34:56'],
  ['glide_time', '1970-01-02 03:00:00', '03:00:00'],
  ['reference', { link: 'https://example.invalid', value: 'global' }, 'global'],
])('%s %j reads as %j', (type, wire, cell) => {
  expect(decode(typed(type), wire)).toBe(cell);
});

test.each([
  ['glide_duration', '1970-02-30 00:00:00'],
  ['glide_duration', '3 Days'],
  ['glide_time', '2024-05-01 12:00:00'],
  ['glide_date', '02-03-2024'],
  ['integer', '1,5'],
])('the malformed %s %j is left as it came', (type, wire) => {
  expect(decode(typed(type), wire)).toBe(wire);
});

test('an unknown type follows its scalar type, or is text', () => {
  expect(typed('percent_complete', 'decimal').type).toBe('decimal');
  expect(typed('u_novel', 'novel').type).toBe('text');
  expect(typed('constructor').type).toBe('text');
});

test.each([
  ['dv_field', { value: '1', display_value: 'New' }, 'New'],
  ['dv_field', { value: '', display_value: 'UNKNOWN' }, null],
  ['dv_field', { value: 'dangling', display_value: '' }, null],
  ['dv_field', undefined, undefined],
  [
    'field_currency',
    { value: '11', display_value: '$11', currency_display_value: 'EUR;10' },
    'EUR;10',
  ],
])('%s of %j is %j', (name, wire, cell) => {
  expect(decode({ name, type: 'text', displayOf: 'field' }, wire)).toBe(cell);
});
