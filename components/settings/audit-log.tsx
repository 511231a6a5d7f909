'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { ScrollText } from 'lucide-react';
import { useState } from 'react';
import type { Output } from '@/api/client';
import { useApiQuery } from '@/components/api/hooks';
import { Section } from '@/components/ui/card';
import { columnsOf, DataTable } from '@/components/ui/data-table';
import { formatMoment } from '@/components/ui/format';
import { Input } from '@/components/ui/input';
import { Pager, usePaging } from '@/components/ui/pager';
import { EmptyState, Loaded } from '@/components/ui/states';

const column = columnsOf<Output<'GET /audit'>['entries'][number]>();

const columns = column.columns([
  column.accessor('at', {
    header: 'When',
    cell: ({ getValue }) => (
      <time dateTime={getValue()} className="whitespace-nowrap text-muted tabular-nums">
        {formatMoment(getValue())}
      </time>
    ),
  }),
  column.accessor('actor', { header: 'Who' }),
  column.accessor('action', {
    header: 'Action',
    cell: ({ getValue }) => <code className="text-xs whitespace-nowrap">{getValue()}</code>,
  }),
  column.accessor('subject', {
    header: 'What',
    cell: ({ row: { original } }) => (
      <div className="min-w-48">
        <span className="mr-1 font-medium">{original.subject}</span>{' '}
        <span className="text-muted">{original.detail}</span>
      </div>
    ),
  }),
]);

export function AuditLog() {
  const [search, setSearch] = useState('');
  const paging = usePaging<number>(search);
  const audit = useApiQuery(
    'GET /audit',
    { search, before: paging.cursor },
    { placeholderData: keepPreviousData },
  );
  return (
    <Section
      title="Audit log"
      description="Who changed or ran what, newest first."
      actions={
        <Input
          type="search"
          aria-label="Search the audit log"
          placeholder="Search who, action or what"
          maxLength={200}
          className="w-64"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      }
    >
      <Loaded query={audit}>
        {({ entries, next }) =>
          entries.length > 0 ? (
            <>
              <DataTable
                label="Audit log"
                columns={columns}
                rows={entries}
                rowId={({ id }) => id}
                sortable={false}
              />
              <Pager paging={paging} next={next} />
            </>
          ) : (
            <EmptyState icon={ScrollText} title="Nothing matches" />
          )
        }
      </Loaded>
    </Section>
  );
}
