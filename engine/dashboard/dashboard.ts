import { DateTime } from 'luxon';
import { nextArchiveRun } from '@/engine/schedules/next-run';
import type { Database } from '@/engine/store/database';
import { recentArchives } from './recent';
import { type Breakdown, dateAt, hoursOf, spanOf, spansBy } from './spans';
import { totalsOf } from './totals';

export interface DashboardQuery {
  timeZone: string;
  /** The day chosen in the calendar, as `2025-01-31`. Today if left out. */
  date?: string;
  by: Breakdown;
}

export async function dashboard(db: Database, query: DashboardQuery, now = new Date()) {
  const { timeZone: zone, by } = query;
  const today = dateAt(now, zone);
  const date = query.date ? DateTime.fromISO(query.date, { zone: 'UTC' }) : today;
  const { _min: first } = await db.archiveTotal.aggregate({ _min: { at: true } });
  const firstDate = dateAt(first.at ?? now, zone);
  const chosen = spanOf('day', date, zone);
  const spans = spansBy(by, date, zone, [firstDate, today]);

  const [[ofToday, ofMonth, ofChosen], bars, recent, next] = await Promise.all([
    totalsOf(db, [spanOf('day', today, zone), spanOf('month', today, zone), chosen]),
    totalsOf(db, spans),
    recentArchives(db),
    nextArchiveRun(db),
  ]);
  const hours = hoursOf(chosen, now);
  return {
    today: ofToday,
    month: ofMonth,
    chosen: { ...ofChosen, isToday: date.equals(today), hours, perHour: ofChosen.sent / hours },
    breakdown: bars.map((totals, index) => ({ label: spans[index]?.label ?? '', ...totals })),
    firstYear: firstDate.year,
    recent,
    next,
  };
}
