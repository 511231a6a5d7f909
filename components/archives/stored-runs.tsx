'use client';

import { ArchiveRestore } from 'lucide-react';
import { useApiMutation } from '@/components/api/hooks';
import { showWarnings } from '@/components/api/warnings';
import { Count } from '@/components/runs/count';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { Badge } from '@/components/ui/badge';
import { Button, type ButtonProps } from '@/components/ui/button';
import { columnsOf, DataTable } from '@/components/ui/data-table';
import { Pager, usePaging } from '@/components/ui/pager';
import { RelativeTime } from '@/components/ui/relative-time';
import type { Stored } from './use-stored';

/** Saves a restore of the archive and opens it. Nothing is written until that is run. */
export function RestoreButton({
  archive,
  asOfRun,
  ...props
}: ButtonProps & { archive: string; asOfRun?: number }) {
  const create = useApiMutation('POST /archives/:name/restores', {
    done: ({ name }) => `Created ${name}`,
    goTo: ({ name }) => paths.restore(name),
    onSuccess: ({ warnings }) => showWarnings(warnings),
  });
  if (!useCan('operator')) return null;
  return (
    <Button
      icon={ArchiveRestore}
      busy={create.isPending}
      onClick={() => create.mutate({ name: archive, asOfRun })}
      {...props}
    />
  );
}

const pageSize = 5;
const column = columnsOf<Stored['runs'][number] & { archive: string }>();

const columns = column.columns([
  column.accessor('number', { header: 'Run', cell: ({ getValue }) => `Run ${getValue()}` }),
  column.accessor('completedAt', {
    header: 'State',
    cell: ({ getValue }) =>
      getValue() ? <Badge tone="good">Restorable</Badge> : <Badge>Not completed</Badge>,
  }),
  column.accessor('condition', {
    header: 'Condition',
    meta: { secondary: true },
    cell: ({ getValue }) => <code className="text-xs wrap-anywhere">{getValue() || 'None'}</code>,
  }),
  column.accessor('versions', {
    header: 'New versions',
    meta: { numeric: true, secondary: true },
    cell: ({ row: { original: run } }) => run.versions !== null && <Count of={run.versions} />,
  }),
  column.accessor('startedAt', {
    header: 'Started',
    meta: { numeric: true, secondary: true },
    cell: ({ getValue }) => <RelativeTime at={getValue()} />,
  }),
  column.display({
    id: 'actions',
    header: 'Actions',
    meta: { actions: true },
    cell: ({ row: { original: run } }) =>
      run.completedAt && (
        <RestoreButton
          archive={run.archive}
          asOfRun={run.number}
          size="sm"
          aria-label={`Restore as of run ${run.number}`}
        >
          Restore
        </RestoreButton>
      ),
  }),
]);

export function StoredRuns({ stored: { name, runs } }: { stored: Stored }) {
  const paging = usePaging<number>();
  const { cursor: start = 0 } = paging;
  const end = start + pageSize;
  const rows = runs.toReversed().slice(start, end);
  return (
    <>
      <DataTable
        label="Stored runs"
        columns={columns}
        rows={rows.map((run) => ({ ...run, archive: name }))}
        rowId={({ number }) => number}
        sortable={false}
      />
      <Pager paging={paging} next={end < runs.length ? end : undefined} />
    </>
  );
}
