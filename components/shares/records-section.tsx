'use client';

import type { ReactNode } from 'react';
import { useController } from 'react-hook-form';
import { ConditionEditor } from '@/components/conditions/condition-editor';
import { columnOptions } from '@/components/conditions/use-schema';
import { MultiCombobox } from '@/components/ui/combobox';
import { FormField, FormSection } from '@/components/ui/field';
import { TimeZonePicker } from '@/components/ui/time-zone';
import { useShareForm } from './use-share-form';

/** Date helpers, and the operators that take a day or a distance. */
const usesTimeZone = /javascript(:|%3A)|ON\d|RELATIVE/;

export function RecordsSection({
  several,
  table,
  preview,
}: {
  several: boolean;
  table: string;
  preview: ReactNode;
}) {
  const { control, values, columns } = useShareForm();
  const {
    field: { ref, value: condition = '', onChange },
    fieldState,
  } = useController({ control, name: 'condition' });
  return (
    <FormSection
      title="Records"
      description={
        several
          ? `One condition applies to every table. The builder offers the fields of ${table}.`
          : 'Everything is sent unless you narrow it.'
      }
    >
      <fieldset ref={ref} tabIndex={-1} className="min-w-0 scroll-my-24 outline-none">
        <legend className="mb-1.5 font-medium">Condition</legend>
        <ConditionEditor
          connection={values.source}
          table={table}
          timeZone={values.timeZone}
          value={condition}
          onChange={onChange}
          error={fieldState.error?.message}
        />
      </fieldset>
      {usesTimeZone.test(condition) && (
        <FormField
          control={control}
          name="timeZone"
          label="Time zone"
          hint="Where the condition's days, weeks and local times begin."
        >
          {(field) => <TimeZonePicker {...field} />}
        </FormField>
      )}
      {!several && (
        <FormField
          control={control}
          name="fields"
          label="Fields"
          optional
          hint="Fewer fields make a faster run. The key is always sent."
        >
          {(field) => (
            <MultiCombobox {...field} options={columnOptions(columns)} placeholder="All fields" />
          )}
        </FormField>
      )}
      {preview}
    </FormSection>
  );
}
