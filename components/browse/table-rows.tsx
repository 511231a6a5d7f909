'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { ListFilter, RefreshCw, Table2 } from 'lucide-react';
import { useState } from 'react';
import { remote, useApiQuery } from '@/components/api/hooks';
import { ConditionEditor } from '@/components/conditions/condition-editor';
import { columnOptions } from '@/components/conditions/use-schema';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { MultiCombobox } from '@/components/ui/combobox';
import { Field } from '@/components/ui/field';
import { plural } from '@/components/ui/format';
import { Pager, usePaging } from '@/components/ui/pager';
import { RowsGrid } from '@/components/ui/rows-grid';
import { EmptyState, Loaded } from '@/components/ui/states';
import { localTimeZone } from '@/components/ui/time-zone';
import type { Key, Table } from '@/engine/data/table';

interface TableRowsProps {
  connection: string;
  table: Table;
  condition: string;
  onCondition: (condition: string) => void;
}

/** Nothing is read until the user asks, since a half-typed condition can be a slow one. */
function Condition({ connection, table, condition, onCondition }: TableRowsProps) {
  const [draft, setDraft] = useState(condition);
  return (
    <div role="group" aria-label="Condition" className="grid grid-cols-1 gap-1.5">
      <p className="font-medium">Condition</p>
      <ConditionEditor
        connection={connection}
        table={table.name}
        timeZone={localTimeZone()}
        value={draft}
        onChange={setDraft}
      />
      <div className="flex justify-end gap-2">
        {condition && <Button onClick={() => onCondition('')}>Clear</Button>}
        <Button variant="primary" onClick={() => onCondition(draft)}>
          Apply condition
        </Button>
      </div>
    </div>
  );
}

function Rows({ namedKey, ...props }: TableRowsProps & { namedKey: string[] }) {
  const { connection, table, condition } = props;
  const [filtering, setFiltering] = useState(condition !== '');
  const [fields, setFields] = useState<string[]>([]);
  const selection = { table: table.name, condition, key: namedKey, timeZone: localTimeZone() };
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
          <Condition key={condition} {...props} />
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
  const [namedKey, setNamedKey] = useState<string[]>([]);
  const { key, columns } = props.table;
  return (
    <>
      {key.length === 0 && (
        <Field
          label="Key"
          hint="This table has no key to page by. Name the fields that tell its rows apart."
          className="mb-4 max-w-md"
        >
          <MultiCombobox options={columnOptions(columns)} value={namedKey} onChange={setNamedKey} />
        </Field>
      )}
      {key.length + namedKey.length > 0 && <Rows {...props} namedKey={namedKey} />}
    </>
  );
}
