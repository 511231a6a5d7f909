import { DateTime } from 'luxon';

// A "date" here is a square on the calendar, held in UTC so that stepping it meets no clock change.

export interface Span {
  from: DateTime;
  until: DateTime;
}

export const breakdowns = ['hour', 'day', 'month', 'lifetime'] as const;

export type Breakdown = (typeof breakdowns)[number];

type Unit = 'day' | 'month' | 'year';

export function dateAt(moment: Date, zone: string): DateTime {
  const { year, month, day } = DateTime.fromJSDate(moment, { zone });
  return DateTime.utc(year, month, day);
}

/** Where the clocks go back over midnight, the day begins at the first of the two. */
function firstMoment({ year, month, day }: DateTime, zone: string): DateTime {
  const midnight = DateTime.fromObject({ year, month, day }, { zone });
  return DateTime.min(midnight, ...midnight.getPossibleOffsets());
}

/** The day, month or year that holds `date`, as it passes in `zone`. */
export function spanOf(unit: Unit, date: DateTime, zone: string): Span {
  const first = date.startOf(unit);
  return { from: firstMoment(first, zone), until: firstMoment(first.plus({ [unit]: 1 }), zone) };
}

/** The hours that a day has, or has had so far. Never under one, which would inflate an average. */
export function hoursOf({ from, until }: Span, now: Date): number {
  const isToday = from.toMillis() <= now.getTime() && now.getTime() < until.toMillis();
  const end = isToday ? DateTime.fromJSDate(now) : until;
  return Math.max(end.diff(from, 'hours').hours, 1);
}

function hourly({ from: dayStart, until: dayEnd }: Span) {
  // On the day that the clocks change, two hours may have one name.
  const format = dayStart.offset === dayEnd.offset ? 'HH:mm' : 'HH:mm ZZZZ';
  return Array.from({ length: Math.ceil(dayEnd.diff(dayStart, 'hours').hours) }, (_, hours) => {
    const from = dayStart.plus({ hours });
    const until = DateTime.min(from.plus({ hours: 1 }), dayEnd);
    return { label: from.toFormat(format, { locale: 'en' }), from, until };
  });
}

const labelFormats = { day: 'd MMM', month: 'MMM yyyy', year: 'yyyy' };

function each(unit: Unit, first: DateTime, last: DateTime, zone: string) {
  const spans = [];
  for (let date = first.startOf(unit); date <= last; date = date.plus({ [unit]: 1 })) {
    const label = date.toFormat(labelFormats[unit], { locale: 'en' });
    spans.push({ label, ...spanOf(unit, date, zone) });
  }
  return spans;
}

/** The hours of the date, the days of its month, the months of its year, or the years of `lifetime`. */
export function spansBy(
  by: Breakdown,
  date: DateTime,
  zone: string,
  lifetime: [first: DateTime, last: DateTime],
): (Span & { label: string })[] {
  if (by === 'hour') return hourly(spanOf('day', date, zone));
  if (by === 'lifetime') return each('year', ...lifetime, zone);
  const whole = by === 'day' ? 'month' : 'year';
  return each(by, date.startOf(whole), date.endOf(whole), zone);
}
