'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { History } from 'lucide-react';
import Link from 'next/link';
import type { Output } from '@/api/client';
import { live, useApiQuery } from '@/components/api/hooks';
import { paths } from '@/components/shell/paths';
import { columnsOf, DataTable } from '@/components/ui/data-table';
import { formatCount, formatDuration } from '@/components/ui/format';
import { Pager, usePaging } from '@/components/ui/pager';
import { RelativeTime } from '@/components/ui/relative-time';
import { RunStatusBadge, runStatuses } from '@/components/ui/run-status-badge';
import { EmptyState, Loaded } from '@/components/ui/states';

type Execution = Output<'GET /schedules/:name/executions'>['executions'][number];

function between(from: string, until: string): number {
  return Date.parse(until) - Date.parse(from);
}

function describeCause({ dueAt, startedAt, startedBy }: Execution): string {
  if (!dueAt) return `By ${startedBy}`;
  const delay = between(dueAt, startedAt);
  return delay < 60_000 ? 'On time' : `${formatDuration(delay)} late`;
}

function Step({ name, run, skipped }: Execution['steps'][number]) {
  if (!run) {
    const state = skipped ? 'Skipped' : 'Waits for its turn, and for any other run of it to end';
    return (
      <li>
        {name} <span className="text-muted">{state}</span>
      </li>
    );
  }
  return (
    <li>
      <Link href={paths.run(run.id)} className="link">
        {name}, run {run.id}
      </Link>{' '}
      <span className="text-muted">
        {runStatuses[run.status].label}, {formatCount(run.written)} written
      </span>
      {run.error && <p className="text-xs wrap-anywhere text-bad">{run.error}</p>}
    </li>
  );
}

const column = columnsOf<Execution>();

const columns = column.columns([
  column.accessor('startedAt', {
    header: 'Started',
    cell: ({ row }) => (
      <>
        <RelativeTime at={row.original.startedAt} />
        <span className="block text-xs text-muted">{describeCause(row.original)}</span>
      </>
    ),
  }),
  column.accessor('status', {
    header: 'Status',
    cell: ({ getValue }) => <RunStatusBadge status={getValue()} />,
  }),
  column.display({
    header: 'Runs',
    cell: ({ row }) => (
      <ol className="grid gap-1">
        {row.original.steps.map((step) => (
          <Step key={step.name} {...step} />
        ))}
      </ol>
    ),
  }),
  column.display({
    header: 'Took',
    meta: { numeric: true, secondary: true },
    cell: ({
      row: {
        original: { startedAt, finishedAt },
      },
    }) => finishedAt && formatDuration(between(startedAt, finishedAt)),
  }),
]);

export function ExecutionList({ name }: { name: string }) {
  const paging = usePaging<number>(name);
  const query = useApiQuery(
    'GET /schedules/:name/executions',
    { name, before: paging.cursor, limit: 10 },
    { ...live, placeholderData: keepPreviousData },
  );
  return (
    <Loaded query={query}>
      {({ executions, next }) =>
        executions.length > 0 ? (
          <>
            <DataTable
              label="History"
              columns={columns}
              rows={executions}
              rowId={({ id }) => id}
              sortable={false}
            />
            <Pager paging={paging} next={next} />
          </>
        ) : (
          <EmptyState icon={History} title="It has not run yet" />
        )
      }
    </Loaded>
  );
}
