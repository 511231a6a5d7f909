import { DateTime } from 'luxon';

export const day = 86_400;

const two = Array.from({ length: 60 }, (_, n) => String(n).padStart(2, '0'));
const dates = new Map<number, string>();

/** Epoch seconds as `YYYY-MM-DD HH:mm:ss` in UTC. Called for millions of values, hence the memo. */
export function stamp(seconds: number): string {
  const days = Math.floor(seconds / day);
  let date = dates.get(days);
  if (!date) dates.set(days, (date = new Date(days * day * 1000).toISOString().slice(0, 10)));
  const time = seconds - days * day;
  const hours = two[Math.floor(time / 3600)];
  return `${date} ${hours}:${two[Math.floor(time / 60) % 60]}:${two[time % 60]}`;
}

export const stampOf = (time: DateTime) => stamp(Math.floor(time.toSeconds()));

export const readStamp = (value: string, zone = 'utc') => DateTime.fromSQL(value, { zone });

export const wallClock = (value: string, zone: string) =>
  readStamp(value).setZone(zone).toFormat('yyyy-MM-dd HH:mm:ss');
