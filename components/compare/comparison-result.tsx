'use client';

import Link from 'next/link';
import { ProgressBar } from '@/components/runs/progress-bar';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { Card } from '@/components/ui/card';
import { formatCount, plural } from '@/components/ui/format';
import { RelativeTime } from '@/components/ui/relative-time';
import { RunStatusBadge } from '@/components/ui/run-status-badge';
import { Differences } from './differences';
import { type ComparisonProps, Verdict } from './verdict';
import { type Comparison, kindLabels, wordsFor } from './words';

/** Asks again for as long as the compare is going. */
export function whileGoing(comparison: Comparison | null | undefined): number | false {
  return comparison && !comparison.run.finished ? 700 : false;
}

function Counts({ comparison }: ComparisonProps) {
  const { run, identical, repair, quick, covered, hidden, hiddenFields } = comparison;
  const counts = [
    { label: 'Identical', count: identical },
    ...wordsFor(run.shareKind).kinds.map((kind) => ({
      label: kindLabels[kind],
      count: comparison[kind],
    })),
  ];
  const notes = [
    run.waitingFor,
    covered > 0 &&
      `Left out, as another share or a reference covers them: ${plural(covered, 'row')}.`,
    hidden > 0 && `Not compared, as they are hidden from the account: ${plural(hidden, 'row')}.`,
    hiddenFields.length > 0 && `Not compared where they are hidden: ${hiddenFields.join(', ')}.`,
  ].filter((note) => typeof note === 'string');
  return (
    <Card className="grid gap-4 p-4">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted">
        <RunStatusBadge status={run.status} />
        <span>
          <Link href={paths.run(run.id)} className="link">
            Run {run.id}
          </Link>
          , {quick ? 'quick' : 'deep'}
          {repair && ' with repair'}, <RelativeTime at={run.finishedAt ?? run.createdAt} />
        </span>
      </div>
      {!run.finished && <ProgressBar run={run} />}
      <dl className="grid grid-cols-2 gap-4 sm:auto-cols-fr sm:grid-flow-col sm:grid-cols-none">
        {counts.map(({ label, count }) => (
          <div key={label}>
            <dt className="text-muted">{label}</dt>
            <dd className="text-xl font-semibold tabular-nums">{formatCount(count)}</dd>
          </div>
        ))}
      </dl>
      {notes.map((note) => (
        <p key={note} className="text-xs wrap-anywhere text-muted">
          {note}
        </p>
      ))}
    </Card>
  );
}

export function ComparisonResult(props: ComparisonProps) {
  const { comparison } = props;
  const { id, finished } = comparison.run;
  const seesRecords = useCan('operator');
  return (
    <div className="grid grid-cols-1 gap-4">
      {finished && <Verdict {...props} />}
      <Counts comparison={comparison} />
      {finished && seesRecords && <Differences key={id} comparison={comparison} />}
    </div>
  );
}
