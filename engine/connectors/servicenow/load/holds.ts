import { DateTime } from 'luxon';
import type { ServiceNowConnection } from '@/engine/config/connection';
import type { ConnectorContext } from '@/engine/connectors/connector';
import { SharelineError } from '@/engine/errors';

const HOUR_MS = 3_600_000;

/** Counts one request against the clock hour's budget, which all workers share. */
export async function spendBudget(
  { connectionId, redis }: ConnectorContext,
  budget: number | undefined,
): Promise<void> {
  if (budget === undefined) return;
  const hour = Math.floor(Date.now() / HOUR_MS);
  const key = `shareline:budget:${connectionId}:${hour}`;
  const [spent] = await Promise.all([redis.incr(key), redis.pexpire(key, 2 * HOUR_MS)]);
  if (spent <= budget) return;
  // A request that is held costs nothing, so that raising the budget frees what it adds.
  await redis.decr(key);
  throw new SharelineError('on_hold', `The budget of ${budget} requests an hour is spent.`, {
    remedy: 'Wait for the next hour, or raise the connection’s budget.',
    retryAt: new Date((hour + 1) * HOUR_MS),
  });
}

export function assertOutsideQuietHours(
  quietHours: ServiceNowConnection['quietHours'],
  now = new Date(),
): void {
  if (!quietHours) return;
  const { from, to, timeZone } = quietHours;
  const local = DateTime.fromJSDate(now, { zone: timeZone });
  const time = local.toISOTime() ?? '';
  const isQuiet = from <= to ? time >= from && time < to : time >= from || time < to;
  if (!isQuiet) return;

  const [hour, minute] = to.split(':').map(Number);
  const end = local
    .plus({ days: time < to ? 0 : 1 })
    .set({ hour, minute })
    .startOf('minute');
  throw new SharelineError('on_hold', `It is quiet hours until ${to} (${timeZone}).`, {
    retryAt: end.toJSDate(),
  });
}
