'use client';

import { Plug } from 'lucide-react';
import { useState } from 'react';
import { FormProvider, useWatch } from 'react-hook-form';
import { useSchemaForm, useSubmit } from '@/components/api/form';
import { useApiQuery, useApiSnapshot } from '@/components/api/hooks';
import { showWarnings } from '@/components/api/warnings';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { Button, ButtonLink } from '@/components/ui/button';
import { FormActions } from '@/components/ui/field';
import { plural } from '@/components/ui/format';
import { ErrorNotice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { EmptyState, Loaded } from '@/components/ui/states';
import { OptionsSection } from './options-section';
import { MatchCount, RowsPreview, TablesPreview } from './preview';
import { RecordsSection } from './records-section';
import { saveShares } from './save-shares';
import {
  blankValues,
  sharesOf,
  type ShareValues,
  shareValuesSchema,
  valuesOf,
} from './share-values';
import { SourceSection } from './source-section';
import { TargetSection } from './target-section';

function ShareForm({ initial, currentName }: { initial: ShareValues; currentName?: string }) {
  const form = useSchemaForm(shareValuesSchema, initial);
  const [several, setSeveral] = useState(false);
  const tables = useWatch({ control: form.control, name: 'tables' });
  const [table] = tables;
  const { submit, busy, error } = useSubmit(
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
      <form onSubmit={submit} noValidate>
        <SourceSection several={several} onSeveralChange={currentName ? undefined : setSeveral} />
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
        <FormActions>
          {error && (
            <div className="w-full">
              <ErrorNotice error={error} />
            </div>
          )}
          {table && !several && <MatchCount key={table} table={table} />}
          <ButtonLink href={currentName ? paths.share(currentName) : '/shares'}>Cancel</ButtonLink>
          <Button type="submit" variant="primary" busy={busy}>
            {currentName
              ? 'Save share'
              : several && tables.length > 1
                ? `Create ${tables.length} shares`
                : 'Create share'}
          </Button>
        </FormActions>
      </form>
    </FormProvider>
  );
}

export function NewShare() {
  const query = useApiQuery('GET /connections', {});
  const isAdmin = useCan('admin');
  return (
    <>
      <PageHeader title="New share" parent={{ href: '/shares', label: 'Shares' }} />
      <Loaded query={query}>
        {(connections) => {
          if (connections.length === 0) {
            const add = (
              <ButtonLink variant="primary" href={paths.newConnection}>
                Add a connection
              </ButtonLink>
            );
            return (
              <EmptyState icon={Plug} title="Connect something first" action={isAdmin && add}>
                A share reads from one connection and writes to another.{' '}
                {!isAdmin && 'An admin can add them.'}
              </EmptyState>
            );
          }
          // Where there is only one to choose from, it is chosen already.
          const [source, target] = [true, false].map((isInstance) => {
            const candidates = connections.filter(
              ({ type }) => (type === 'servicenow') === isInstance,
            );
            return candidates.length === 1 ? candidates[0] : undefined;
          });
          const initial = {
            ...blankValues(source?.name, target?.name),
            queue: target?.queues[0] ?? '',
          };
          return <ShareForm initial={initial} />;
        }}
      </Loaded>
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
