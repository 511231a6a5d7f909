import { CronExpressionParser } from 'cron-parser';
import { explain } from '@/engine/errors';

/** Always in UTC: the calendar places the results in a zone. The seed keeps `H` from wandering. */
function parse(expression: string, after?: number) {
  return CronExpressionParser.parse(expression, {
    tz: 'UTC',
    currentDate: after,
    hashSeed: expression,
  });
}

export function* cronReadings(expression: string, after: number): Generator<number> {
  for (const reading of parse(expression, after)) yield reading.getTime();
}

export function firesEveryHour(expression: string): boolean {
  return parse(expression).fields.hour.values.length === 24;
}

const advice = 'Give minute, hour, day, month and weekday, such as 30 2 * * 1-5.';

/** What is wrong with the expression, if anything. */
export function cronFault(expression: string): string | undefined {
  const { length } = expression.split(/\s+/);
  if (length !== 5) return `A cron expression has 5 fields, and this has ${length}. ${advice}`;
  try {
    parse(expression);
  } catch (error) {
    return `${explain(error)}. ${advice}`;
  }
}
