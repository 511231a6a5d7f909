'use client';

import { Plus, Search, Share2 } from 'lucide-react';
import { useMemo, useState } from 'react';
import { live, useApiQuery } from '@/components/api/hooks';
import { RunShareButton } from '@/components/runs/run-share-button';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { DemoBadge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { columnsOf, DataTable, RowLink } from '@/components/ui/data-table';
import { Input } from '@/components/ui/input';
import { PageHeader } from '@/components/ui/page-header';
import { RelativeTime } from '@/components/ui/relative-time';
import { EmptyState, Loaded } from '@/components/ui/states';
import { LastRun } from './last-run';
import { ShareActions } from './share-actions';
import type { ShareView } from './share-values';

const column = columnsOf<ShareView>();

const viewerColumns = column.columns([
  column.accessor('name', {
    header: 'Share',
    cell: ({ row: { original: share } }) => (
      <div className="wrap-anywhere">
        <RowLink href={paths.share(share.name)} after={<DemoBadge demo={share.demo} />}>
          {share.name}
        </RowLink>
        <p className="text-xs text-muted">{share.config.table}</p>
      </div>
    ),
  }),
  column.accessor(({ config, target }) => `${config.source} → ${target}`, {
    id: 'route',
    header: 'Source and target',
    meta: { secondary: true },
  }),
  column.accessor(({ latestRun }) => latestRun?.status ?? '', {
    id: 'lastRun',
    header: 'Last run',
    cell: ({ row }) => <LastRun share={row.original} />,
  }),
  column.accessor(({ lastCompletedRun }) => lastCompletedRun?.startedAt ?? '', {
    id: 'current',
    header: 'Current as of',
    meta: { secondary: true },
    cell: ({ getValue }) => <RelativeTime at={getValue()} />,
  }),
]);

const operatorColumns = column.columns([
  ...viewerColumns,
  column.display({
    id: 'actions',
    header: 'Actions',
    meta: { actions: true },
    cell: ({ row: { original: share } }) => (
      <div className="flex items-center justify-end gap-1">
        <RunShareButton share={share.name} size="sm" />
        <ShareActions name={share.name} />
      </div>
    ),
  }),
]);

function ShareTable({ shares }: { shares: ShareView[] }) {
  const mayChange = useCan('operator');
  const [search, setSearch] = useState('');
  const found = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/);
    return shares.filter(({ name, config, target, latestRun }) => {
      const text = [name, config.table, config.source, target, latestRun?.status]
        .join(' ')
        .toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }, [shares, search]);
  return (
    <div className="grid grid-cols-1 gap-3">
      <Input
        type="search"
        aria-label="Search shares"
        placeholder="Search by name, table, connection or status"
        className="max-w-sm"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      {found.length > 0 ? (
        <DataTable
          label="Shares"
          columns={mayChange ? operatorColumns : viewerColumns}
          rows={found}
          rowId={({ name }) => name}
        />
      ) : (
        <EmptyState icon={Search} title="No share matches that search" />
      )}
    </div>
  );
}

export function ShareList() {
  const query = useApiQuery('GET /shares', {}, live);
  const create = useCan('operator') && (
    <ButtonLink variant="primary" icon={Plus} href={paths.newShare}>
      New share
    </ButtonLink>
  );
  return (
    <>
      <PageHeader
        title="Shares"
        description="What is sent from each source table, and where it goes."
        actions={query.data?.length !== 0 && create}
      />
      <Loaded query={query}>
        {(shares) =>
          shares.length > 0 ? (
            <ShareTable shares={shares} />
          ) : (
            <EmptyState icon={Share2} title="No shares yet" action={create}>
              A share copies a table, or the part of it that you choose, to a database.
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}
