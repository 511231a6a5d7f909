'use client';

import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { Output } from '@/api/client';
import { Card } from '@/components/ui/card';
import { formatCompact, formatCount } from '@/components/ui/format';

const series = [
  { key: 'written', name: 'Written', colour: 'var(--accent)' },
  { key: 'unchanged', name: 'Unchanged', colour: 'var(--line-strong)' },
  { key: 'failed', name: 'Failed', colour: 'var(--bad)' },
] as const;

const axis = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)', fontSize: 11 } };

/** The day is already the viewer's own, so it must not be shifted again. */
function formatDay(day: unknown): string {
  const style = { day: 'numeric', month: 'short', timeZone: 'UTC' } as const;
  return new Date(String(day)).toLocaleDateString(undefined, style);
}

export function ActivityChart({ days }: { days: Output<'GET /overview'>['activity'] }) {
  return (
    <Card className="p-4">
      <dl className="mb-4 flex flex-wrap gap-x-8 gap-y-2">
        {series.map(({ key, name, colour }) => (
          <div key={key}>
            <dt className="flex items-center gap-1.5 text-xs text-muted">
              <span className="size-2 rounded-xs" style={{ background: colour }} />
              {name}
            </dt>
            <dd className="text-lg font-semibold tabular-nums">
              {formatCount(days.reduce((sum, day) => sum + day[key], 0))}
            </dd>
          </div>
        ))}
      </dl>
      <BarChart responsive data={days} aria-label="Records each day" className="h-44 w-full">
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...axis} dataKey="day" tickFormatter={formatDay} minTickGap={16} />
        <YAxis {...axis} width={40} allowDecimals={false} tickFormatter={formatCompact} />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: 'var(--subtle)', stroke: 'none' }}
          itemSorter={({ dataKey }) => series.findIndex(({ key }) => key === dataKey)}
          labelFormatter={formatDay}
          formatter={(count) => formatCount(Number(count))}
          separator=": "
          itemStyle={{ color: 'var(--muted)', padding: 0 }}
          contentStyle={{
            background: 'var(--raised)',
            borderColor: 'var(--line)',
            borderRadius: 8,
          }}
        />
        {series.map(({ key, name, colour }) => (
          <Bar
            key={key}
            dataKey={key}
            name={name}
            stackId="records"
            fill={colour}
            maxBarSize={28}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
    </Card>
  );
}
