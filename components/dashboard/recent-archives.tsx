'use client';

import { Archive } from 'lucide-react';
import type { Output } from '@/api/client';
import { Count } from '@/components/runs/count';
import { failuresOf, type Run } from '@/components/runs/progress';
import { LastRun } from '@/components/shares/last-run';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { DemoBadge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { columnsOf, DataTable, RowLink } from '@/components/ui/data-table';
import { RelativeTime } from '@/components/ui/relative-time';
import { EmptyState } from '@/components/ui/states';

type Recent = Output<'GET /dashboard'>['recent'][number];

const column = columnsOf<Recent>();
const figure = (header: string, of: (run: Run) => number, alarm?: 'bad') =>
  column.display({
    id: header,
    header,
    meta: { numeric: true, secondary: true },
    cell: ({ row: { original: archive } }) =>
      archive.latestRun && <Count of={of(archive.latestRun)} alarm={alarm} />,
  });

const columns = column.columns([
  column.accessor('name', {
    header: 'Archive',
    cell: ({ row: { original: archive } }) => (
      <div className="wrap-anywhere">
        <RowLink href={paths.archive(archive.name)} after={<DemoBadge demo={archive.demo} />}>
          {archive.name}
        </RowLink>
        <p className="text-xs text-muted">{archive.table}</p>
      </div>
    ),
  }),
  column.display({
    id: 'lastRun',
    header: 'Last run',
    cell: ({ row }) => <LastRun share={row.original} />,
  }),
  figure('Sent', (run) => run.read),
  figure('Verified', (run) => run.written + run.unchanged),
  figure('Purged', (run) => run.purge?.deleted ?? 0),
  figure('Failed', failuresOf, 'bad'),
  column.display({
    id: 'started',
    header: 'Started',
    meta: { numeric: true },
    cell: ({ row }) => <RelativeTime at={row.original.latestRun?.createdAt} />,
  }),
]);

export function RecentArchives({ archives }: { archives: Recent[] }) {
  const create = useCan('operator') && (
    <ButtonLink variant="primary" href={paths.newArchive}>
      New archive
    </ButtonLink>
  );
  if (archives.length === 0)
    return <EmptyState icon={Archive} title="No archives yet" action={create} />;
  return (
    <DataTable
      label="Recent archives"
      columns={columns}
      rows={archives}
      rowId={({ name }) => name}
      sortable={false}
    />
  );
}
