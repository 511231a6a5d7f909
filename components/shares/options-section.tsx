'use client';

import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type ControllerRenderProps, useFormState } from 'react-hook-form';
import { columnOptions, useConditionWords } from '@/components/conditions/use-schema';
import { useTypedText } from '@/components/conditions/use-typed-text';
import { Badge } from '@/components/ui/badge';
import { MultiCombobox } from '@/components/ui/combobox';
import { FormField, FormSection } from '@/components/ui/field';
import { NumberInput, Textarea } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Select } from '@/components/ui/select';
import { SwitchField } from '@/components/ui/switch-field';
import { readIds, showIds } from './ids-text';
import { type SwitchName, switches, volatileNote } from './option-words';
import type { ShareValues } from './share-values';
import { KeyField } from './source-section';
import { useShareForm } from './use-share-form';

/** Folded away until it is opened, holds a setting, or has a fault to show. */
function Group({
  title,
  names,
  children,
}: {
  title: string;
  names: (keyof ShareValues)[];
  children: ReactNode;
}) {
  const { control, values } = useShareForm();
  const { errors } = useFormState({ control });
  const inUse = names.filter((name) => [values[name]].flat().some(Boolean)).length;
  const [opened, setOpened] = useState(inUse > 0);
  return (
    <details
      open={opened || names.some((name) => errors[name])}
      onToggle={({ currentTarget }) => setOpened(currentTarget.open)}
      className="group/options"
    >
      <summary className="flex h-10 cursor-pointer items-center gap-2 rounded-lg px-3 font-medium -outline-offset-2">
        <ChevronRight className="size-3.5 text-muted transition-transform group-open/options:rotate-90" />
        {title}
        {inUse > 0 && <Badge tone="accent">{inUse} set</Badge>}
      </summary>
      <div className="grid grid-cols-1 gap-4 px-3 pt-1 pb-4 sm:pl-8.5">{children}</div>
    </details>
  );
}

export function Toggle({ name, unavailable }: { name: SwitchName; unavailable?: string | false }) {
  const { control } = useShareForm();
  return (
    <SwitchField control={control} name={name} {...switches[name]} unavailable={unavailable} />
  );
}

/** For a form of one table. */
export function UpdatesFields({ table }: { table: string }) {
  const { control, values, described, columns } = useShareForm();
  const checked = useConditionWords({ connection: values.source, table }, values.condition ?? '');
  const timestamps = columns.filter(({ type }) => type === 'instant' || type === 'datetime');
  return (
    <>
      <Toggle
        name="updatesSinceLastRun"
        unavailable={
          described.data &&
          timestamps.length === 0 &&
          'This table has no timestamp that could say when a row changed.'
        }
      />
      {values.updatesSinceLastRun && (
        <FormField
          control={control}
          name="updatedColumn"
          label="Updated column"
          hint="The timestamp that every change to a row sets."
        >
          {(field) => (
            <Select
              {...field}
              options={columnOptions(timestamps)}
              placeholder={described.data?.updatedColumn}
            />
          )}
        </FormField>
      )}
      {values.updatesSinceLastRun && checked.data?.volatile && <Notice>{volatileNote}</Notice>}
    </>
  );
}

function IdsInput({
  keyColumns,
  value = [],
  onChange,
  ...field
}: ControllerRenderProps<ShareValues, 'ids'> & { keyColumns: string[] }) {
  const typed = useTypedText(value, onChange, {
    show: showIds,
    read: (text) => readIds(text, keyColumns.length),
  });
  return (
    <Textarea
      {...field}
      {...typed}
      placeholder={keyColumns.join(', ')}
      className="font-mono text-xs"
    />
  );
}

export function OptionsSection({ several, table }: { several: boolean; table: string }) {
  const { control, values, isInstance, described, columns } = useShareForm();
  const needsInstance = !isInstance && 'Only a ServiceNow source has this.';
  const references = columns.filter(({ reference }) => reference);
  const ownKey = described.data?.key ?? [];
  const hasIds = Boolean(values.ids?.length);
  const oneOrOther = 'A share takes listed ids or a row limit, not both.';
  const offersKey = !several && ownKey.length > 0;

  return (
    <FormSection title="Options" description="The defaults suit most shares.">
      <div className="divide-y rounded-lg border">
        <Group
          title="Labels and related data"
          names={['displayValues', 'attachments', 'journals', 'audit', 'references']}
        >
          <Toggle name="displayValues" unavailable={needsInstance} />
          <Toggle name="attachments" unavailable={needsInstance} />
          <Toggle name="journals" unavailable={needsInstance} />
          <Toggle name="audit" unavailable={needsInstance} />
          {!several && (
            <FormField
              control={control}
              name="references"
              label="Referenced records"
              hint={
                references.length > 0 || !described.data
                  ? 'The records that these fields point to are sent to their own tables.'
                  : 'This table has no reference fields.'
              }
            >
              {(field) => (
                <MultiCombobox
                  {...field}
                  options={columnOptions(references)}
                  placeholder="None"
                  disabled={references.length === 0 && !field.value?.length}
                />
              )}
            </FormField>
          )}
        </Group>

        <Group title="Later runs" names={['updatesSinceLastRun', 'updatedColumn', 'insertOnly']}>
          {several ? (
            <Toggle
              name="updatesSinceLastRun"
              unavailable={
                !isInstance &&
                'Each table needs its timestamp named, so turn this on in each share afterwards.'
              }
            />
          ) : (
            <UpdatesFields table={table} />
          )}
          <Toggle name="insertOnly" />
        </Group>

        <Group title="Only some records" names={['limit', 'ids']}>
          <FormField
            control={control}
            name="limit"
            label="Row limit"
            hint={hasIds ? oneOrOther : 'Only the first so many, in key order. Useful for a trial.'}
          >
            {(field) => (
              <NumberInput
                {...field}
                placeholder="No limit"
                className="max-w-40"
                disabled={hasIds && !field.value}
              />
            )}
          </FormField>
          {!several && (
            <FormField
              control={control}
              name="ids"
              label="Listed ids"
              hint={
                values.limit
                  ? oneOrOther
                  : 'Only these records, one to a line. They must also match the condition.'
              }
            >
              {(field) => (
                <IdsInput
                  {...field}
                  keyColumns={values.key?.length ? values.key : ownKey}
                  disabled={Boolean(values.limit) && !hasIds}
                />
              )}
            </FormField>
          )}
        </Group>

        <Group
          title={offersKey ? 'Safeguards and key' : 'Safeguards'}
          names={['acceptHiddenRows', 'allowMerge', ...(offersKey ? (['key'] as const) : [])]}
        >
          <Toggle
            name="acceptHiddenRows"
            unavailable={!isInstance && 'Only a ServiceNow source counts the rows that it hides.'}
          />
          <Toggle name="allowMerge" />
          {offersKey && <KeyField />}
        </Group>
      </div>
    </FormSection>
  );
}
