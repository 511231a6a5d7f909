'use client';

import type { Output } from '@/api/client';
import { CountsChart } from '@/components/ui/counts-chart';

const series = [
  { key: 'written', name: 'Written', colour: 'var(--accent)' },
  { key: 'unchanged', name: 'Unchanged', colour: 'var(--line-strong)' },
  { key: 'failed', name: 'Failed', colour: 'var(--bad)' },
] as const;

/** The day is already the viewer's own, so it must not be shifted again. */
function formatDay(day: string): string {
  const style = { day: 'numeric', month: 'short', timeZone: 'UTC' } as const;
  return new Date(day).toLocaleDateString(undefined, style);
}

export function ActivityChart({ days }: { days: Output<'GET /overview'>['activity'] }) {
  const bars = days.map((day) => ({ ...day, label: formatDay(day.day) }));
  return (
    <CountsChart label="Records each day" series={series} bars={bars} stacked className="h-44" />
  );
}
