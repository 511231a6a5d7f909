import Link from 'next/link';
import type { Run } from '@/components/runs/progress';
import { ProgressBar } from '@/components/runs/progress-bar';
import { describeProgress } from '@/components/runs/run-progress';
import { paths } from '@/components/shell/paths';
import { Card } from '@/components/ui/card';
import { RunStatusBadge } from '@/components/ui/run-status-badge';

export function ActiveRuns({ runs }: { runs: Run[] }) {
  return (
    <Card className="divide-y overflow-hidden">
      {runs.map((run) => (
        <Link
          key={run.id}
          href={paths.run(run.id)}
          className="grid gap-2 px-4 py-3 -outline-offset-2 hover:bg-canvas"
        >
          <div className="flex flex-wrap items-center gap-x-2">
            <span className="font-medium">{run.share}</span>
            <RunStatusBadge status={run.status} />
            <span className="ml-auto text-muted tabular-nums">{describeProgress(run)}</span>
          </div>
          <ProgressBar run={run} />
        </Link>
      ))}
    </Card>
  );
}
