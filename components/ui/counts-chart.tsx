'use client';

import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { Card } from './card';
import { cn } from './cn';
import { formatCompact, formatCount } from './format';

const axis = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)', fontSize: 11 } };

/** Counts over time as bars, under the total of each series. */
export function CountsChart<Key extends string>({
  label,
  series,
  bars,
  stacked,
  className,
}: {
  label: string;
  series: readonly { key: Key; name: string; colour: string }[];
  bars: (Record<NoInfer<Key>, number> & { label: string })[];
  stacked?: boolean;
  className: string;
}) {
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
              {formatCount(bars.reduce((sum, bar) => sum + bar[key], 0))}
            </dd>
          </div>
        ))}
      </dl>
      <BarChart
        responsive
        data={bars}
        barGap={0}
        aria-label={label}
        className={cn('w-full', className)}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...axis} dataKey="label" minTickGap={16} />
        <YAxis {...axis} width={40} allowDecimals={false} tickFormatter={formatCompact} />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: 'var(--subtle)', stroke: 'none' }}
          itemSorter={({ dataKey }) => series.findIndex(({ key }) => key === dataKey)}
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
            dataKey={key as string}
            name={name}
            stackId={stacked ? 'all' : undefined}
            fill={colour}
            maxBarSize={28}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
      <ul aria-label={`${label}, in words`} className="sr-only">
        {bars
          .filter((bar) => series.some(({ key }) => bar[key] > 0))
          .map((bar) => (
            <li key={bar.label}>
              {bar.label}:{' '}
              {series.map(({ key, name }) => `${name} ${formatCount(bar[key])}`).join(', ')}
            </li>
          ))}
      </ul>
    </Card>
  );
}
