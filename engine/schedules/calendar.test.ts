import fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { timingSchema, weekdays } from '@/engine/config/schedule';
import { nextTime, nextTimes } from './calendar';
import { cronFault } from './cron';

const hour = 3_600_000;
const timing = (when, timeZone) => timingSchema.parse({ when, timeZone });

/** As the zone's clocks show them. */
function times(when, zone, after, count) {
  return nextTimes(timing(when, zone), new Date(after), count).map((time) =>
    DateTime.fromJSDate(time, { zone }).toFormat('yyyy-MM-dd HH:mm ZZ'),
  );
}

const daily = (at) => ({ repeat: 'daily', at });
const cron = (expression) => ({ repeat: 'cron', expression });

describe('when the clocks change', () => {
  test.each([daily('02:30'), cron('30 2 * * *')])('%j runs once on each day', (when) => {
    expect(times(when, 'Europe/Berlin', '2027-03-27T00:00Z', 3)).toEqual([
      '2027-03-27 02:30 +01:00',
      '2027-03-28 03:30 +02:00',
      '2027-03-29 02:30 +02:00',
    ]);
    expect(times(when, 'Europe/Berlin', '2027-10-30T00:00Z', 3)).toEqual([
      '2027-10-30 02:30 +02:00',
      '2027-10-31 02:30 +02:00',
      '2027-11-01 02:30 +01:00',
    ]);
  });

  test('a time that was jumped over is still ahead just after the jump', () => {
    expect(times(cron('15,45 2,4 * * *'), 'Europe/Berlin', '2027-03-28T01:20Z', 2)).toEqual([
      '2027-03-28 03:45 +02:00',
      '2027-03-28 04:15 +02:00',
    ]);
  });

  test('a period is elapsed time', () => {
    const when = { repeat: 'periodic', every: '1 d', starting: '2027-03-27 12:00' };
    expect(times(when, 'Europe/Berlin', '2027-01-01T00:00Z', 2)).toEqual([
      '2027-03-27 12:00 +01:00',
      '2027-03-28 13:00 +02:00',
    ]);
  });
});

test('the 31st is the last day of a shorter month', () => {
  expect(times({ repeat: 'monthly', day: 31, at: '23:00' }, 'UTC', '2028-01-31T23:00Z', 3)).toEqual(
    ['2028-02-29 23:00 +00:00', '2028-03-31 23:00 +00:00', '2028-04-30 23:00 +00:00'],
  );
});

test('once has one time, and on demand none', () => {
  const once = { repeat: 'once', on: '2027-06-01 09:00:00' };
  expect(times(once, 'Asia/Kolkata', '2027-06-01T03:29Z')).toEqual(['2027-06-01 09:00 +05:30']);
  expect(times(once, 'Asia/Kolkata', '2027-06-01T03:30Z')).toEqual([]);
  expect(times({ repeat: 'on-demand' }, 'UTC', 0)).toEqual([]);
});

test('a rare date is found', () => {
  expect(times(cron('0 0 29 2 *'), 'UTC', '2096-03-01T00:00Z', 1)).toEqual([
    '2104-02-29 00:00 +00:00',
  ]);
});

test.each(['2027-02-30 10:00', '2027-06-01', '2027-06-01T09:00Z', '1 June', '2027-06-01 24:00'])(
  '%s is not taken for a local time',
  (on) => expect(() => timing({ repeat: 'once', on })).toThrow('Use a date and time such as'),
);

test.each([
  ['* * * * * *', 'has 5 fields, and this has 6'],
  ['0 2 * *', 'has 5 fields, and this has 4'],
  ['0 25 * * *', '25'],
  ['0 0 31 2,4 *', 'day of month'],
])('the cron expression %s is refused', (expression, cause) => {
  expect(cronFault(expression)).toContain(cause);
});

describe('in any zone', () => {
  // Changes at midnight, of half an hour, of two hours, and four times a year.
  const zone = fc.constantFrom(
    'Europe/Berlin',
    'America/New_York',
    'America/Havana',
    'America/Santiago',
    'Australia/Lord_Howe',
    'Antarctica/Troll',
    'Africa/Casablanca',
    'Pacific/Chatham',
  );

  /** An instant in the days around one of the zone's changes. */
  const nearChange = fc
    .record({ zone, days: fc.nat(1000), minutes: fc.integer({ min: -3000, max: 1500 }) })
    .map(({ zone, days, minutes }) => {
      let day = DateTime.fromISO('2022-01-01', { zone }).plus({ hours: 24 * days });
      const { offset } = day;
      while (day.offset === offset) day = day.plus({ hours: 24 });
      return day.minus({ hours: 24 }).plus({ minutes });
    });

  const at = fc
    .tuple(fc.oneof(fc.nat(3), fc.nat(23)), fc.constantFrom(0, 15, 30, 59))
    .map((parts) => parts.map((part) => String(part).padStart(2, '0')).join(':'));

  const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 31, numRuns: 150 });

  /** Each time is on its date at `at`, or as much later as the clocks jumped over it. */
  function expectOnDates(when, from, dates) {
    const { zone } = from;
    const found = nextTimes(timing(when, zone.name), from.toJSDate(), 3);
    const expected = dates
      .map((date) => DateTime.fromISO(`${date.toISODate()}T${when.at}`, { zone }))
      .map((time) => Math.min(...time.getPossibleOffsets().map(Number)))
      .filter((time) => time > from.toMillis());
    expect(found.map(Number)).toEqual(expected.slice(0, 3));
  }

  const datesAround = (from, count) =>
    Array.from({ length: count }, (_, index) =>
      DateTime.fromISO(from.toISODate(), { zone: 'UTC' }).plus({ days: index - 1 }),
    );

  test('daily runs once on every date', () => {
    holds(nearChange, at, (from, at) => expectOnDates(daily(at), from, datesAround(from, 6)));
  });

  test('weekly runs once on each of its days', () => {
    holds(nearChange, at, fc.subarray([...weekdays], { minLength: 1 }), (from, at, days) => {
      const dates = datesAround(from, 30).filter((date) =>
        days.includes(weekdays[date.weekday - 1]),
      );
      expectOnDates({ repeat: 'weekly', days, at }, from, dates);
    });
  });

  test('monthly runs once in every month', () => {
    holds(nearChange, at, fc.integer({ min: 1, max: 31 }), (from, at, day) => {
      const dates = datesAround(from, 130).filter(
        (date) => date.day === Math.min(day, date.daysInMonth),
      );
      expectOnDates({ repeat: 'monthly', day, at }, from, dates);
    });
  });

  test('a cron expression for every half hour keeps its beat', () => {
    holds(nearChange, (from) => {
      const found = nextTimes(timing(cron('*/30 * * * *'), from.zoneName), from.toJSDate(), 12);
      expect(found[0] - from).toBeLessThanOrEqual(hour / 2);
      expect(found.slice(1).map((time, index) => time - found[index])).toEqual(
        Array(11).fill(hour / 2),
      );
    });
  });

  test('the next time is the same from any moment before it', () => {
    const when = fc.oneof(
      at.map(daily),
      fc.constantFrom('10,50 0-3 * * *', '5 * * * *', '0 2 * * 0').map(cron),
      fc.constantFrom('7m', '5h', '2d').map((every) => ({ repeat: 'periodic', every })),
    );
    holds(nearChange, when, fc.nat(999), (from, when, share) => {
      const timetable = timing(when, from.zoneName);
      const next = nextTime(timetable, from.toJSDate());
      expect(next - from).toBeGreaterThan(0);
      const later = new Date(from + Math.floor(((next - from) * share) / 1000));
      expect(nextTime(timetable, later)).toEqual(next);
    });
  });
});
