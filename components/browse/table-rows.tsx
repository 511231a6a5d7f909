'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { ListFilter, RefreshCw, Table2 } from 'lucide-react';
import { useState } from 'react';
import { remote, useApiQuery } from '@/components/api/hooks';
import { ConditionFilter } from '@/components/conditions/condition-filter';
import { columnOptions } from '@/components/conditions/use-schema';
import type { BrowsePlace } from '@/components/shell/paths';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { MultiCombobox } from '@/components/ui/combobox';
import { Field } from '@/components/ui/field';
import { plural } from '@/components/ui/format';
import { Pager, usePaging } from '@/components/ui/pager';
import { RowsGrid } from '@/components/ui/rows-grid';
import { EmptyState, Loaded } from '@/components/ui/states';
import type { Key, Table } from '@/engine/data/table';

interface TableRowsProps {
  place: BrowsePlace;
  table: Table;
  onChange: (change: Partial<BrowsePlace>) => void;
}

function Rows(props: TableRowsProps) {
  const { table } = props;
  const { connection, ...selection } = props.place;
  const { condition } = selection;
  const [filtering, setFiltering] = useState(condition !== '');
  const [fields, setFields] = useState<string[]>([]);
  const paging = usePaging<Key>(selection);
  // Someone who follows a run's link must see what it wrote, not what they saw a minute ago.
  const fresh = { ...remote, gcTime: 0 };
  const page = useApiQuery(
    'POST /connections/:name/rows',
    { name: connection, ...selection, fields, after: paging.cursor },
    { ...fresh, placeholderData: keepPreviousData },
  );
  const total = useApiQuery(
    'POST /connections/:name/preview',
    { name: connection, ...selection, rows: 0 },
    fresh,
  );
  const refresh = () => void Promise.all([page.refetch(), total.refetch()]);
  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <p role="status" className="grow text-muted">
          {total.data && `${plural(total.data.count, condition ? 'matching row' : 'row')}, `}
          {total.data && page.data && `in order of ${page.data.key.join(', ')}`}
        </p>
        <Button
          icon={ListFilter}
          aria-expanded={filtering}
          onClick={() => setFiltering(!filtering)}
        >
          Filter
        </Button>
        <Button icon={RefreshCw} busy={page.isFetching} onClick={refresh}>
          Refresh
        </Button>
      </div>
      {filtering && (
        <Card className="grid grid-cols-1 gap-4 p-4">
          <Field label="Fields" className="max-w-md">
            <MultiCombobox
              placeholder="All fields"
              options={columnOptions(table.columns)}
              value={fields}
              onChange={setFields}
            />
          </Field>
          <ConditionFilter
            key={condition}
            connection={connection}
            table={selection.table}
            condition={condition}
            timeZone={selection.timeZone}
            onApply={(condition) => props.onChange({ condition })}
          />
        </Card>
      )}
      <div>
        <Loaded query={page}>
          {({ columns, rows, next }) => (
            <>
              {rows.length > 0 ? (
                <RowsGrid
                  key={paging.page}
                  label={`Rows of ${table.name}`}
                  columns={columns}
                  rows={rows}
                  className={cn(page.isPlaceholderData && 'opacity-60')}
                />
              ) : (
                <EmptyState icon={Table2} title={condition ? 'No rows match' : 'No rows'} />
              )}
              <Pager paging={paging} next={next} />
            </>
          )}
        </Loaded>
      </div>
    </div>
  );
}

export function TableRows(props: TableRowsProps) {
  const { table, place, onChange } = props;
  return (
    <>
      {table.key.length === 0 && (
        <Field
          label="Key"
          hint="This table has no key to page by. Name the fields that tell its rows apart."
          className="mb-4 max-w-md"
        >
          <MultiCombobox
            options={columnOptions(table.columns)}
            value={place.key}
            onChange={(key) => onChange({ key })}
          />
        </Field>
      )}
      {table.key.length + place.key.length > 0 && <Rows {...props} />}
    </>
  );
}
