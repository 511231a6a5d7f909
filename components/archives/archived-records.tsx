'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { ListFilter, Search } from 'lucide-react';
import { useState } from 'react';
import { remote, useApiQuery } from '@/components/api/hooks';
import { ConditionFilter } from '@/components/conditions/condition-filter';
import type { ArchivePlace } from '@/components/shell/paths';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { Input } from '@/components/ui/input';
import { Pager, usePaging } from '@/components/ui/pager';
import { RowsGrid } from '@/components/ui/rows-grid';
import { Select } from '@/components/ui/select';
import { EmptyState, Loaded } from '@/components/ui/states';
import { localTimeZone } from '@/components/ui/time-zone';
import type { Key } from '@/engine/data/table';
import { OnArchive } from './on-archive';
import { asOfOptions, latest, type Stored } from './use-stored';

export interface BrowsingProps {
  place: ArchivePlace;
  stored: Stored;
  onChange: (change: Partial<ArchivePlace>) => void;
}

function SearchBox({ place: { search }, onChange }: BrowsingProps) {
  const [draft, setDraft] = useState({ of: search, text: search });
  if (draft.of !== search) setDraft({ of: search, text: search });
  return (
    <form
      role="search"
      className="flex grow basis-72 gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        onChange({ search: draft.text.trim() });
      }}
    >
      <Input
        type="search"
        aria-label="Search the archive"
        placeholder="Text in a record or its related data"
        maxLength={200}
        className="max-w-sm"
        value={draft.text}
        onChange={({ target }) => setDraft({ ...draft, text: target.value })}
      />
      <Button type="submit" icon={Search}>
        Search
      </Button>
    </form>
  );
}

export function ArchivedRecords(props: BrowsingProps) {
  const { stored, onChange } = props;
  const { connection, archive, search, condition, asOfRun } = props.place;
  const [filtering, setFiltering] = useState(condition !== '');
  const timeZone = localTimeZone();
  const paging = usePaging<Key>(search, condition, asOfRun);
  const page = useApiQuery(
    'POST /connections/:name/archives/:archive/search',
    {
      name: connection,
      archive,
      search,
      condition,
      timeZone,
      asOfRun: Number(asOfRun) || undefined,
      after: paging.cursor,
    },
    { ...remote, gcTime: 0, placeholderData: keepPreviousData },
  );
  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <SearchBox {...props} />
        <Select
          aria-label="As of"
          className="w-40"
          options={asOfOptions(stored, 'Latest versions')}
          value={asOfRun || latest}
          onChange={(run) => onChange({ asOfRun: run === latest ? '' : run })}
        />
        <Button
          icon={ListFilter}
          aria-expanded={filtering}
          onClick={() => setFiltering(!filtering)}
        >
          Filter
        </Button>
      </div>
      {filtering && (
        <Card className="p-4">
          <OnArchive stored={stored}>
            <ConditionFilter
              key={condition}
              connection={connection}
              table={stored.table.name}
              condition={condition}
              timeZone={timeZone}
              onApply={(condition) => onChange({ condition })}
            />
          </OnArchive>
        </Card>
      )}
      <div>
        <Loaded query={page}>
          {({ columns, key, rows, next }) => (
            <>
              {rows.length > 0 ? (
                <RowsGrid
                  key={paging.page}
                  label={`Records of ${archive}`}
                  columns={columns}
                  rows={rows}
                  className={cn(page.isPlaceholderData && 'opacity-60')}
                  onOpen={(row) =>
                    onChange({ record: JSON.stringify(key.map((name) => row[name])) })
                  }
                />
              ) : (
                <EmptyState icon={Search} title={next ? 'No match so far' : 'No records match'}>
                  {next && 'The archive is searched a part at a time. Next searches on.'}
                </EmptyState>
              )}
              <Pager paging={paging} next={next} />
            </>
          )}
        </Loaded>
      </div>
      <p className="text-xs wrap-anywhere text-muted">
        {stored.table.name} from {stored.source}. In SQL, the view <code>{stored.view}</code>.
      </p>
    </div>
  );
}
