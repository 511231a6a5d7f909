'use client';

import { useState } from 'react';
import { Card } from '@/components/ui/card';
import { Figures } from '@/components/ui/figures';
import { formatCount, formatDuration, plural } from '@/components/ui/format';
import { Count } from './count';
import { elapsed, paceOf, type Run, type Sample, settled, withSample } from './progress';
import { ProgressBar } from './progress-bar';

function usePace(run: Run, at: number) {
  const [samples, setSamples] = useState<Sample[]>([]);
  const sample = { at, settled: settled(run) };
  if (samples.at(-1)?.at !== at) {
    setSamples(run.status === 'running' ? withSample(samples, sample) : [sample]);
  }
  return paceOf(samples, run.expected);
}

export function describeProgress(run: Run): string {
  const done = settled(run);
  if (run.expected === null) return run.finished ? 'Nothing was read' : 'Total not known yet';
  const whole = run.status === 'completed' || run.status === 'incomplete' || done > run.expected;
  return whole
    ? plural(done, 'record')
    : `${formatCount(done)} of ${plural(run.expected, 'record')}`;
}

const wholeSeconds = (milliseconds: number) =>
  formatDuration(Math.ceil(milliseconds / 1000) * 1000);

function describeRate(perSecond: number): string {
  const digits = { maximumFractionDigits: perSecond < 10 ? 1 : 0 };
  return `${perSecond.toLocaleString('en', digits)} a second`;
}

/** `at` is when `run` was fetched. */
function Timing({ run, at }: { run: Run; at: number }) {
  const { perSecond, millisecondsLeft } = usePace(run, at);
  const spent = elapsed(run, at);
  if (spent === undefined) return null;
  if (run.finished) return `Took ${formatDuration(spent)}`;
  const parts = [`${wholeSeconds(spent)} so far`];
  if (run.status === 'running') {
    if (perSecond) parts.push(describeRate(perSecond));
    parts.push(
      millisecondsLeft ? `about ${wholeSeconds(millisecondsLeft)} left` : 'time left not known',
    );
  }
  return parts.join(' · ');
}

export function RunProgress({ run, at }: { run: Run; at: number }) {
  const counts = [
    ['Read', <Count of={run.read} />],
    ['Written', <Count of={run.written} />],
    ['Unchanged', <Count of={run.unchanged} />],
    ['Skipped', <Count of={run.skipped} />],
    ['Failed', <Count of={run.failed} alarm="bad" />],
    ['Hidden', <Count of={run.hidden} alarm="warn" />],
  ] as const;
  return (
    <Card className="overflow-hidden tabular-nums">
      <div className="grid gap-2.5 p-4">
        <div className="flex flex-wrap items-baseline justify-between gap-x-4">
          <p className="text-base font-medium">{describeProgress(run)}</p>
          <p className="text-muted">
            <Timing run={run} at={at} />
          </p>
        </div>
        <ProgressBar run={run} className="h-2" />
      </div>
      <Figures figures={counts} className="grid-cols-3 border-t md:grid-cols-6" />
    </Card>
  );
}
