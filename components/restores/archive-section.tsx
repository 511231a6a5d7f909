'use client';

import { useState } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import type { z } from 'zod';
import { asOfOptions, latest } from '@/components/archives/use-stored';
import { Combobox } from '@/components/ui/combobox';
import { Field, FormField, FormSection } from '@/components/ui/field';
import { ErrorNotice } from '@/components/ui/notice';
import { Select } from '@/components/ui/select';
import { RadioCards } from '@/components/ui/toggles';
import type { restoreSchema } from '@/engine/config/restore';
import { useRestoreEnds } from './use-restore-ends';

export type RestoreValues = z.input<typeof restoreSchema>;

export function useRestoreForm() {
  const form = useFormContext<RestoreValues>();
  const values = useWatch({ control: form.control });
  return { form, control: form.control, values, ...useRestoreEnds(values) };
}

const ways = [
  {
    value: 'archive',
    label: 'From an archive',
    hint: 'One of this installation that has completed.',
  },
  {
    value: 'hand',
    label: 'By hand',
    hint: "From what a queue's database holds, whichever installation wrote it.",
  },
] as const;

const noArchive = { archive: '', queue: '', table: '', storedArchive: '' };

export function ArchiveSection() {
  const { form, control, values, archives, connections, holder, held, stored } = useRestoreForm();
  const [way, setWay] = useState<'archive' | 'hand'>(values.queue ? 'hand' : 'archive');
  /** A run, a condition and a consent each belong to the archive that they were given for. */
  const choose = (from: Partial<typeof noArchive>) =>
    form.reset({
      ...form.getValues(),
      ...noArchive,
      ...from,
      asOfRun: undefined,
      condition: '',
      acceptLosses: false,
    });

  const archiveOptions = archives.map(({ name, config, lastCompletedRun, latestRun }) => {
    // A purge begins only once its run is restorable, even if it then falls short.
    const restorable = Boolean(lastCompletedRun ?? latestRun?.purge?.deleted);
    const hint = restorable ? config.table : 'Not completed yet';
    return { value: name, label: name, hint, disabled: !restorable };
  });
  const queueOptions = connections
    .filter(({ holdsArchives }) => holdsArchives)
    .flatMap(({ name, queues }) =>
      queues.map((queue) => ({ value: queue, label: queue, hint: name })),
    );
  const tableOptions = (held.data ?? []).map(({ name, table }) => ({
    value: name,
    label: table.name,
    hint: name,
  }));
  return (
    <FormSection title="Archive" description="Where the records are, and as of when.">
      <Field label="Restore">
        <RadioCards
          options={ways}
          value={way}
          className="sm:grid-cols-2"
          onChange={(way) => {
            setWay(way);
            choose({});
          }}
        />
      </Field>
      <div key={way} className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        {way === 'archive' ? (
          <FormField control={control} name="archive" label="Archive">
            {(field) => (
              <Combobox
                {...field}
                options={archiveOptions}
                onChange={(archive) => choose({ archive })}
              />
            )}
          </FormField>
        ) : (
          <>
            <FormField control={control} name="queue" label="Queue">
              {(field) => (
                <Select {...field} options={queueOptions} onChange={(queue) => choose({ queue })} />
              )}
            </FormField>
            <FormField
              control={control}
              name="table"
              label="Table"
              hint={held.data?.length === 0 && `${holder} holds no archive.`}
            >
              {(field) => (
                <Combobox
                  {...field}
                  options={tableOptions}
                  loading={held.isLoading}
                  disabled={!holder}
                  value={stored?.name ?? field.value}
                  onChange={(storedArchive) => {
                    const table = held.data?.find(({ name }) => name === storedArchive)?.table.name;
                    choose({ queue: values.queue, table, storedArchive });
                  }}
                />
              )}
            </FormField>
          </>
        )}
        <FormField control={control} name="asOfRun" label="As of">
          {(field) => (
            <Select
              {...field}
              options={asOfOptions(stored, 'The latest completed run')}
              disabled={!stored}
              value={String(field.value ?? latest)}
              onChange={(run) => field.onChange(run === latest ? null : Number(run))}
            />
          )}
        </FormField>
      </div>
      <ErrorNotice error={held.error} />
    </FormSection>
  );
}
