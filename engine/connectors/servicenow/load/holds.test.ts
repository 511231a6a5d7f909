import { expect, test } from 'vitest';
import { assertOutsideQuietHours } from './holds';

function heldUntil(quietHours, now) {
  try {
    assertOutsideQuietHours(quietHours, new Date(now));
    return undefined;
  } catch (error) {
    expect(error.code).toBe('on_hold');
    return error.retryAt.toISOString().slice(0, 16);
  }
}

const office = { from: '08:00', to: '18:00', timeZone: 'Europe/Berlin' };
const night = { from: '22:00', to: '06:00', timeZone: 'Europe/Berlin' };

test.each([
  ['before they begin', office, '2025-01-15T06:59:59Z', undefined],
  ['as they begin', office, '2025-01-15T07:00:00Z', '2025-01-15T17:00'],
  ['in their last second', office, '2025-01-15T16:59:59Z', '2025-01-15T17:00'],
  ['as they end', office, '2025-01-15T17:00:00Z', undefined],
  ['before midnight', night, '2025-01-15T22:00:00Z', '2025-01-16T05:00'],
  ['after midnight', night, '2025-01-16T01:00:00Z', '2025-01-16T05:00'],
  ['between two nights', night, '2025-01-16T12:00:00Z', undefined],
  ['as the clocks go forward', night, '2025-03-29T22:00:00Z', '2025-03-30T04:00'],
  ['of no length', { ...office, to: '08:00' }, '2025-01-15T07:00:00Z', undefined],
])('quiet hours %s', (_, quietHours, now, until) => {
  expect(heldUntil(quietHours, now)).toBe(until);
});
