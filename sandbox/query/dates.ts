import { DateTime } from 'luxon';
import { readStamp, stampOf } from '@/sandbox/data/time';

const units = ['minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const;

export type Unit = (typeof units)[number];

/** Reads `Hours`, `hour` or `dayofweek`. */
export function toUnit(word: string): Unit | undefined {
  return units.find((unit) => word.toLowerCase().startsWith(unit));
}

/** Reads `gs.name(1, 'text')`. */
export function parseCall(script: string): { name: string; parameters: string[] } | undefined {
  const [, name, list = ''] = /^javascript:\s*gs\.(\w+)\((.*)\);?\s*$/.exec(script) ?? [];
  if (!name) return undefined;
  return { name, parameters: list.split(',').map((item) => item.trim().replace(/['"]/g, '')) };
}

const edge = (time: DateTime, unit: Unit, end: boolean) =>
  end ? time.endOf(unit) : time.startOf(unit);

const namedDays: Record<string, string> = {
  Today: 'ThisDay',
  Yesterday: 'LastDay',
  Tomorrow: 'NextDay',
};

/** The UTC stamp that a date helper gives. `now` is in the account's zone, and so are the edges. */
export function runDateHelper(script: string, now: DateTime): string | undefined {
  const { name = '', parameters = [] } = parseCall(script) ?? {};
  const time = helperTime(name, parameters, now);
  return time?.isValid ? stampOf(time) : undefined;
}

function helperTime(name: string, parameters: string[], now: DateTime): DateTime | undefined {
  const [first = '', second = ''] = parameters;
  if (name === 'nowNoTZ') return now;
  if (name === 'dateGenerate') {
    const clock = { start: '00:00:00', end: '23:59:59' }[second] ?? second;
    return readStamp(`${first} ${clock}`, now.zoneName ?? 'utc');
  }

  const [, agoUnit = '', agoEdge] = /^(\w+)sAgo(Start|End)?$/.exec(name) ?? [];
  let unit = toUnit(agoUnit);
  if (unit && /^-?\d{1,6}$/.test(first)) {
    const time = now.minus({ [unit]: Number(first) });
    return agoEdge ? edge(time, unit, agoEdge === 'End') : time;
  }

  const [, side, period = ''] = /^(beginning|end)Of(\w+)$/.exec(name) ?? [];
  const [, which = '', amount, word = ''] =
    /^(This|Current|Last|Next)(\d{0,4})(\w+)$/.exec(namedDays[period] ?? period) ?? [];
  unit = toUnit(word);
  if (!unit) return undefined;
  const direction = { Last: -1, Next: 1 }[which] ?? 0;
  const end = side === 'end';
  if (!amount) return edge(now.plus({ [unit]: direction }), unit, end);
  // A span such as Last7Days has one edge in the present day, or hour, or minute.
  const far = end === direction > 0;
  return edge(far ? now.plus({ [unit]: direction * Number(amount) }) : now, unit, end);
}

const weekdays = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];

/** For `DATEPART`: how a time compares with `gs.datePart('dayofweek', 'monday', …)`. */
export function comparePart(time: DateTime, part: string, value: string): number {
  if (part === 'dayofweek') return (time.weekday % 7) - weekdays.indexOf(value.toLowerCase());
  if (part === 'month') return time.month - DateTime.fromFormat(value.slice(0, 3), 'LLL').month;
  const unit = toUnit(part);
  return unit ? time.get(unit === 'week' ? 'weekNumber' : unit) - Number(value) : NaN;
}
