'use client';

import { useState } from 'react';
import { FormProvider, useWatch } from 'react-hook-form';
import { useSchemaForm, useSubmit } from '@/components/api/form';
import { useApiSnapshot } from '@/components/api/hooks';
import { showWarnings } from '@/components/api/warnings';
import { paths } from '@/components/shell/paths';
import { plural } from '@/components/ui/format';
import { PageHeader } from '@/components/ui/page-header';
import { SaveActions } from '@/components/ui/save-actions';
import { Loaded } from '@/components/ui/states';
import { LikelyEnds } from './likely-ends';
import { OptionsSection } from './options-section';
import { MatchCount, RowsPreview, TablesPreview } from './preview';
import { RecordsSection } from './records-section';
import { saveShares } from './save-shares';
import {
  blankValues,
  resets,
  sharesOf,
  type ShareValues,
  shareValuesSchema,
  valuesOf,
} from './share-values';
import { ChildTables, SourceSection } from './source-section';
import { TargetSection } from './target-section';

function ShareForm({ initial, currentName }: { initial: ShareValues; currentName?: string }) {
  const form = useSchemaForm(shareValuesSchema, initial);
  const [several, setSeveral] = useState(false);
  const tables = useWatch({ control: form.control, name: 'tables' });
  const [table] = tables;
  const submission = useSubmit(
    form,
    (values) => saveShares(sharesOf(values, several), several, currentName),
    {
      done: ({ shares }) =>
        currentName ? 'Saved the share' : `Created ${plural(shares.length, 'share')}`,
      goTo: ({ shares: [first] }) => (first && !several ? paths.share(first.name) : '/shares'),
      onSuccess: ({ warnings }) => showWarnings(warnings),
    },
  );

  return (
    <FormProvider {...form}>
      <form onSubmit={submission.submit} noValidate>
        <SourceSection
          several={several}
          onSeveralChange={currentName ? undefined : setSeveral}
          resets={resets}
        >
          <ChildTables several={several} />
        </SourceSection>
        <TargetSection several={several} />
        {table && (
          <>
            <RecordsSection
              several={several}
              table={table}
              preview={
                several ? (
                  <TablesPreview tables={tables} />
                ) : (
                  <RowsPreview key={table} table={table} />
                )
              }
            />
            <OptionsSection several={several} table={table} />
          </>
        )}
        <SaveActions
          submission={submission}
          cancel={currentName ? paths.share(currentName) : '/shares'}
          action={
            currentName
              ? 'Save share'
              : several && tables.length > 1
                ? `Create ${tables.length} shares`
                : 'Create share'
          }
        >
          {table && !several && <MatchCount key={table} table={table} />}
        </SaveActions>
      </form>
    </FormProvider>
  );
}

export function NewShare() {
  return (
    <>
      <PageHeader title="New share" parent={{ href: '/shares', label: 'Shares' }} />
      <LikelyEnds>
        {({ source, target, queue }) => (
          <ShareForm initial={{ ...blankValues(source, target), queue }} />
        )}
      </LikelyEnds>
    </>
  );
}

export function EditShare({ name }: { name: string }) {
  const query = useApiSnapshot('GET /shares/:name', { name });
  return (
    <>
      <PageHeader title="Edit share" parent={{ href: paths.share(name), label: name }} />
      <Loaded query={query}>
        {(share) => <ShareForm initial={valuesOf(share)} currentName={name} />}
      </Loaded>
    </>
  );
}
