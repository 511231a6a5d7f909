import { cn } from '@/components/ui/cn';
import { type Run, settled } from './progress';

const fills: Partial<Record<Run['status'], string>> = {
  completed: 'bg-good-fill',
  paused: 'bg-muted/60',
  cancelled: 'bg-muted/60',
};

export function ProgressBar({ run, className }: { run: Run; className?: string }) {
  const done = settled(run);
  const total = run.status === 'completed' ? done : Math.max(run.expected ?? 0, done);
  const percent = (count: number) => (total === 0 ? 0 : (count / total) * 100);
  const counting = run.expected === null && !run.finished;
  const moving = run.status === 'running' || run.status === 'queued';
  const parts = [
    { count: done - run.failed - run.hidden, colour: fills[run.status] ?? 'bg-accent' },
    { count: run.hidden, colour: 'bg-warn-fill' },
    { count: run.failed, colour: 'bg-bad-fill' },
  ];
  return (
    <div
      role="progressbar"
      aria-label={`Progress of run ${run.id}`}
      aria-valuenow={counting ? undefined : Math.floor(percent(done))}
      className={cn('flex h-1.5 gap-px overflow-hidden rounded-full bg-line', className)}
    >
      {counting && moving && <div className="grow animate-pulse bg-accent/30" />}
      {parts.map(
        ({ count, colour }, index) =>
          count > 0 && (
            <div
              key={index}
              className={cn('min-w-1 transition-[width] duration-700', colour)}
              style={{ width: `${percent(count)}%` }}
            />
          ),
      )}
    </div>
  );
}
