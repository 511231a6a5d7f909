import { DateTime, Info, type Zone } from 'luxon';
import { type Timing, weekdays, type When } from '@/engine/config/schedule';
import { cronReadings, firesEveryHour } from './cron';

// A "reading" is what a zone's clocks show, held as the instant at which UTC's would show the same.
// Timetables are worked out in readings, where every day has 24 hours, and then placed in the zone.

const minute = 60_000;
const day = 24 * 60 * minute;
const units = { m: minute, h: 60 * minute, d: day };

/** A Monday at midnight, so that round periods fall on round times. */
const defaultStart = '2024-01-01T00:00';

/** The first time after `after`, or null if there is none. */
export function nextTime({ when, timeZone }: Timing, after: Date): Date | null {
  const next = following(when, Info.normalizeZone(timeZone), after.getTime());
  return next === Infinity ? null : new Date(next);
}

export function nextTimes(timing: Timing, after: Date, count = 5): Date[] {
  const next = count > 0 && nextTime(timing, after);
  return next ? [next, ...nextTimes(timing, next, count - 1)] : [];
}

function following(when: When, zone: Zone, after: number): number {
  const place = (text: string) => instantsOf(Date.parse(`${text}Z`), zone)[0];
  switch (when.repeat) {
    case 'on-demand':
      return Infinity;
    case 'once':
      return place(when.on) > after ? place(when.on) : Infinity;
    case 'periodic': {
      const start = place(when.starting ?? defaultStart);
      const period = parseInt(when.every) * units[when.every.at(-1) as keyof typeof units];
      return start + Math.max(Math.floor((after - start) / period) + 1, 0) * period;
    }
    case 'monthly':
      return earliest((from) => monthlyReadings(when.day, when.at, from), zone, after);
    default: {
      const expression = toCron(when);
      const readings = (from: number) => cronReadings(expression, from);
      return earliest(readings, zone, after, firesEveryHour(expression));
    }
  }
}

function toCron(when: Extract<When, { repeat: 'daily' | 'weekly' | 'cron' }>): string {
  if (when.repeat === 'cron') return when.expression;
  const [hours, minutes] = when.at.split(':').map(Number);
  const days = when.repeat === 'weekly' ? when.days : weekdays;
  const numbers = new Set(days.map((name) => (weekdays.indexOf(name) + 1) % 7));
  return `${minutes} ${hours} * * ${[...numbers].join()}`;
}

function* monthlyReadings(dayOfMonth: number, at: string, after: number): Generator<number> {
  const [hours, minutes] = at.split(':').map(Number);
  const first = DateTime.fromMillis(after, { zone: 'UTC' }).startOf('month');
  for (let months = 0; ; months++) {
    const month = first.plus({ months });
    const days = Math.min(dayOfMonth, month.endOf('month').day) - 1;
    yield month.plus({ days, hours, minutes }).toMillis();
  }
}

/**
 * Around a change of the clocks, later readings can be earlier instants, so this looks at all that
 * could be first. A reading that comes twice counts once, unless the timetable is for every hour.
 */
function earliest(
  readingsAfter: (reading: number) => Iterable<number>,
  zone: Zone,
  after: number,
  everyHour = false,
): number {
  let best = Infinity;
  for (const reading of readingsAfter(after + Math.min(...offsetsAround(after, zone)))) {
    if (reading - Math.max(...offsetsAround(reading, zone)) > best) break;
    const instants = instantsOf(reading, zone).slice(0, everyHour ? 2 : 1);
    best = Math.min(best, ...instants.filter((instant) => instant > after));
  }
  return best;
}

/** When the clocks show `reading`. If they jump over it, when they would have shown it. */
function instantsOf(reading: number, zone: Zone): [number, ...number[]] {
  const offsets = offsetsAround(reading, zone);
  const [first = reading - offsets[0], ...others] = [...new Set(offsets)]
    .filter((offset) => zone.offset(reading - offset) * minute === offset)
    .map((offset) => reading - offset);
  return [first, ...others];
}

function offsetsAround(instant: number, zone: Zone): [before: number, after: number] {
  return [zone.offset(instant - day) * minute, zone.offset(instant + day) * minute];
}
