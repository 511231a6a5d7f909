'use client';

import { Archive } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useApiQuery } from '@/components/api/hooks';
import { BrowseFrame } from '@/components/browse/browse-frame';
import { type ArchivePlace, paths } from '@/components/shell/paths';
import { Combobox } from '@/components/ui/combobox';
import { Field } from '@/components/ui/field';
import { ErrorNotice } from '@/components/ui/notice';
import { EmptyState, Loaded } from '@/components/ui/states';
import { ArchivedRecord } from './archived-record';
import { ArchivedRecords } from './archived-records';
import { useStoredArchives } from './use-stored';

/** The address holds the whole view, so that it can be linked to and gone back to. */
function show(place: Partial<ArchivePlace>) {
  history.pushState(null, '', paths.browseArchive(place));
}

function usePlace(): ArchivePlace {
  const search = useSearchParams();
  const read = (name: keyof ArchivePlace) => search.get(name) ?? '';
  return {
    connection: read('connection'),
    archive: read('archive'),
    search: read('search'),
    condition: read('condition'),
    asOfRun: read('asOfRun'),
    record: read('record'),
  };
}

function Place() {
  const place = usePlace();
  const connections = useApiQuery('GET /connections', {});
  const holders = connections.data?.filter(({ holdsArchives }) => holdsArchives) ?? [];
  const connection = place.connection || (holders.length === 1 ? holders[0]?.name : undefined);
  const held = useStoredArchives(connection);
  return (
    <>
      <div className="mb-4 grid max-w-2xl gap-3 sm:grid-cols-2">
        <Field label="Database">
          <Combobox
            options={holders.map(({ name }) => ({ value: name, label: name }))}
            loading={connections.isLoading}
            value={connection}
            onChange={(connection) => show({ connection })}
          />
        </Field>
        <Field label="Archive">
          <Combobox
            options={(held.data ?? []).map(({ name, table }) => ({
              value: name,
              label: name,
              hint: table.name,
            }))}
            loading={held.isLoading}
            disabled={!connection}
            value={place.archive}
            onChange={(archive) => show({ connection, archive })}
          />
        </Field>
      </div>
      <ErrorNotice error={connections.error} />
      {connection ? (
        <Loaded query={held}>
          {(archives) => {
            const stored = archives.find(({ name }) => name === place.archive);
            if (!stored) {
              const none = archives.length === 0 && `${connection} holds no archive`;
              return <EmptyState icon={Archive} title={none || 'Choose an archive'} />;
            }
            const here = { ...place, connection };
            const props = {
              place: here,
              stored,
              onChange: (change: Partial<ArchivePlace>) => show({ ...here, ...change }),
            };
            // The list stays mounted behind a record, so that it keeps its page.
            return (
              <div key={`${connection}/${stored.name}`}>
                <div hidden={Boolean(place.record)}>
                  <ArchivedRecords {...props} />
                </div>
                {place.record && <ArchivedRecord key={place.record} {...props} />}
              </div>
            );
          }}
        </Loaded>
      ) : (
        <EmptyState icon={Archive} title="Choose a database">
          Every archive that it holds can be read, whichever installation of Shareline made it.
        </EmptyState>
      )}
    </>
  );
}

export function ArchiveBrowser() {
  return (
    <BrowseFrame>
      <Place />
    </BrowseFrame>
  );
}
