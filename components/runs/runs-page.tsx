'use client';

import { useSearchParams } from 'next/navigation';
import { useShareNames } from '@/components/shares/use-share-names';
import { paths } from '@/components/shell/paths';
import { Button } from '@/components/ui/button';
import { Combobox } from '@/components/ui/combobox';
import { PageHeader } from '@/components/ui/page-header';
import { runStatuses } from '@/components/ui/run-status-badge';
import { Select } from '@/components/ui/select';
import { RunStatus } from '@/engine/store/generated/enums';
import { RunList } from './run-list';

const statusOptions = Object.values(RunStatus).map((value) => ({
  value,
  label: runStatuses[value].label,
}));

function show(filter: Parameters<typeof paths.runs>[0]) {
  history.replaceState(null, '', paths.runs(filter));
}

export function RunsPage() {
  const search = useSearchParams();
  const share = search.get('share') || undefined;
  const status = statusOptions.find(({ value }) => value === search.get('status'))?.value;
  const shares = useShareNames();
  return (
    <>
      <PageHeader title="Runs" description="Of every share, archive and restore, newest first." />
      <div className="mb-3 flex flex-wrap gap-2">
        <Combobox
          aria-label="Share"
          placeholder="Any share"
          className="w-48"
          options={
            shares?.map(({ name, kind }) => ({
              value: name,
              label: name,
              hint: kind === 'share' ? undefined : kind,
            })) ?? []
          }
          loading={!shares}
          value={share}
          onChange={(share) => show({ share, status })}
        />
        <Select
          aria-label="Status"
          placeholder="Any status"
          className="w-32"
          options={statusOptions}
          value={status}
          onChange={(status) => show({ share, status })}
        />
        {(share ?? status) && (
          <Button variant="ghost" onClick={() => show({})}>
            Clear filters
          </Button>
        )}
      </div>
      <RunList share={share} status={status} />
    </>
  );
}
