import { expect, test } from 'vitest';
import { formatBytes, formatDuration, formatRelative, plural } from './format';

test.each([
  [-20, '0.1 s'],
  [420, '0.4 s'],
  [3_000, '3 s'],
  [9_960, '10 s'],
  [59_600, '1 min 0 s'],
  [200_000, '3 min 20 s'],
  [7_500_000, '2 h 5 min'],
  [90_000_000, '1 d 1 h'],
])('%d ms reads as %s', (milliseconds, text) => {
  expect(formatDuration(milliseconds)).toBe(text);
});

test('a relative time counts whole units, either side of now', () => {
  const now = Date.parse('2025-03-10T12:00:00Z');
  expect(formatRelative('2025-03-10T11:59:30Z', now)).toBe('just now');
  expect(formatRelative('2025-03-10T10:01:00Z', now)).toBe('1 hour ago');
  expect(formatRelative('2025-03-13T12:00:00Z', now)).toBe('in 3 days');
});

test('sizes and counts', () => {
  expect([0, 999, 1_540_000].map(formatBytes)).toEqual(['0 B', '999 B', '1.5 MB']);
  expect([1, 1200].map((count) => plural(count, 'record'))).toEqual(['1 record', '1,200 records']);
});
