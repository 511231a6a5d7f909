import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { dateAt, hoursOf, spanOf, spansBy } from './spans';

const date = (text) => DateTime.fromISO(text, { zone: 'UTC' });
const utc = (moment) => moment.toUTC().toFormat("yyyy-MM-dd'T'HH:mm");
const later = new Date('2040-01-01');

const days = [
  ['UTC', '2026-06-01', '2026-06-01T00:00', 24],
  ['Asia/Kolkata', '2026-06-01', '2026-05-31T18:30', 24],
  ['Asia/Kathmandu', '2026-06-01', '2026-05-31T18:15', 24],
  ['America/New_York', '2026-03-08', '2026-03-08T05:00', 23],
  ['America/New_York', '2026-11-01', '2026-11-01T04:00', 25],
  ['Australia/Lord_Howe', '2026-10-04', '2026-10-03T13:30', 23.5],
  // A day with no midnight, and one with two.
  ['America/Havana', '2024-03-10', '2024-03-10T05:00', 23],
  ['America/Havana', '2024-11-03', '2024-11-03T04:00', 25],
];

test.each(days)('in %s, %s begins at %s UTC and has %d hours', (zone, day, start, hours) => {
  const span = spanOf('day', date(day), zone);
  expect(utc(span.from)).toBe(start);
  expect(hoursOf(span, later)).toBe(hours);
  const labels = spansBy('hour', date(day), zone, []).map(({ label }) => label);
  expect(new Set(labels).size).toBe(Math.ceil(hours));
});

test.each(days)('in %s, the bars around %s leave no gap and never overlap', (zone, day) => {
  for (const [by, whole] of Object.entries({ hour: 'day', day: 'month', month: 'year' })) {
    const spans = spansBy(by, date(day), zone, []);
    const { from, until } = spanOf(whole, date(day), zone);
    expect([...spans.map((span) => span.from), until].map(utc)).toEqual(
      [from, ...spans.map((span) => span.until)].map(utc),
    );
  }
});

test.each([
  ['2026-06-01T05:00Z', '2026-06-01', 10.5],
  ['2026-05-31T18:35Z', '2026-06-01', 1],
  ['2026-05-31T18:29Z', '2026-05-31', 23 + 59 / 60],
])('at %s it is %s in Kolkata, with %d hours to average over', (moment, day, hours) => {
  const now = new Date(moment);
  const today = dateAt(now, 'Asia/Kolkata');
  expect(today.toISODate()).toBe(day);
  expect(hoursOf(spanOf('day', today, 'Asia/Kolkata'), now)).toBeCloseTo(hours);
});
