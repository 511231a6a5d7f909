import { DateTime } from 'luxon';
import { invalid } from './fault';
import { closest } from './suggest';

type Unit = 'minute' | 'hour' | 'day' | 'week' | 'month' | 'quarter' | 'year';

/** A point in time as a helper names it, before a clock and a zone are applied. */
export interface Moment {
  /** A wall-clock time in ISO form. Left out, it is now. */
  from?: string;
  unit: Unit;
  /** How many units earlier. Negative is later. */
  ago: number;
  edge?: 'start' | 'end';
}

const periods = new Map<string, [Unit, number]>([
  ['Today', ['day', 0]],
  ['Yesterday', ['day', 1]],
  ['Tomorrow', ['day', -1]],
  ['CurrentMinute', ['minute', 0]],
  ['LastMinute', ['minute', 1]],
  ['CurrentHour', ['hour', 0]],
  ['LastHour', ['hour', 1]],
]);
for (const name of ['Week', 'Month', 'Quarter', 'Year']) {
  const unit = name.toLowerCase() as Unit;
  periods
    .set(`This${name}`, [unit, 0])
    .set(`Last${name}`, [unit, 1])
    .set(`Next${name}`, [unit, -1]);
}

const namedHelpers = new Map<string, Moment>();
function addPeriod(name: string, unit: Unit, startAgo: number, endAgo: number): void {
  namedHelpers.set(`beginningOf${name}`, { unit, ago: startAgo, edge: 'start' });
  namedHelpers.set(`endOf${name}`, { unit, ago: endAgo, edge: 'end' });
}
for (const [name, [unit, ago]] of periods) addPeriod(name, unit, ago, ago);
for (const count of [15, 30, 45]) addPeriod(`Last${count}Minutes`, 'minute', count, 0);
for (const count of [7, 30, 60, 90, 120]) addPeriod(`Last${count}Days`, 'day', count, 0);
for (const count of [3, 6, 9, 12]) addPeriod(`Last${count}Months`, 'month', count, 0);

const countedHelpers = new Map<string, Omit<Moment, 'ago'>>([['yearsAgo', { unit: 'year' }]]);
for (const unit of ['minute', 'hour', 'day', 'month', 'quarter'] as const) {
  countedHelpers.set(`${unit}sAgo`, { unit });
  countedHelpers.set(`${unit}sAgoStart`, { unit, edge: 'start' });
  countedHelpers.set(`${unit}sAgoEnd`, { unit, edge: 'end' });
}

const helperNames = [...namedHelpers.keys(), ...countedHelpers.keys(), 'dateGenerate'];

function readDateGenerate(args: string): Moment {
  const [, day, time = ''] =
    /^['"](\d{4}-\d\d-\d\d)['"]\s*,\s*['"](start|end|\d\d:\d\d:\d\d)['"]$/.exec(args) ?? [];
  if (!day)
    throw invalid("gs.dateGenerate takes a date and a time, as in ('2025-01-31','08:00:00').");
  return time === 'start' || time === 'end'
    ? { from: day, unit: 'day', ago: 0, edge: time }
    : { from: `${day}T${time}`, unit: 'day', ago: 0 };
}

/** Reads `javascript:gs.daysAgo(3)` and its kin. Gives nothing for any other value. */
export function readHelper(value: string): Moment | undefined {
  const [, name, written = ''] = /^javascript:\s*gs\.(\w+)\(([^()]*)\);?$/.exec(value) ?? [];
  if (!name) return undefined;
  const args = written.trim();
  if (name === 'dateGenerate') return readDateGenerate(args);

  const named = namedHelpers.get(name);
  if (named && args) throw invalid(`gs.${name} takes nothing in its parentheses.`);
  if (named) return named;

  const counted = countedHelpers.get(name);
  if (counted && !/^-?\d{1,6}$/.test(args)) {
    throw invalid(`gs.${name} takes a whole number, as in gs.${name}(3).`);
  }
  if (counted) return { ...counted, ago: Number(args) };

  // An instance would run a misspelt helper, get nothing and carry on.
  const meant = closest(name, helperNames, 1);
  if (meant) throw invalid(`there is no helper gs.${name}.`, `Did you mean gs.${meant}?`);
  return undefined;
}

/** Reads the `@hour@ago@1` of a RELATIVE operator. */
export function readOffset(value: string): Moment {
  const [, unit, direction, count] =
    /^@(minute|hour|dayofweek|day|month|quarter|year)@(ago|ahead)@(\d{1,6})$/.exec(value) ?? [];
  if (!unit) {
    throw invalid(
      'a relative time has the form @hour@ago@3.',
      'The units are minute, hour, dayofweek (days), month, quarter and year; the directions, ago and ahead.',
    );
  }
  return {
    unit: unit === 'dayofweek' ? 'day' : (unit as Unit),
    ago: direction === 'ago' ? Number(count) : -Number(count),
  };
}

export function resolveMoment(
  { from, unit, ago, edge }: Moment,
  now: Date,
  zone: string,
): DateTime {
  const origin = from ? DateTime.fromISO(from, { zone }) : DateTime.fromJSDate(now, { zone });
  if (!origin.isValid) throw invalid(`there is no date ${from?.replace('T', ' ')} in ${zone}.`);
  const shifted = origin.minus({ [unit]: ago });
  if (!(shifted.year > 1 && shifted.year < 9999)) throw invalid('the date is too far away.');
  if (!edge) return shifted;
  return edge === 'start' ? shifted.startOf(unit) : shifted.endOf(unit);
}
