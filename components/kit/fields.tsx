'use client';

import type { Control, FieldPath, FieldValues } from 'react-hook-form';
import type { Output } from '@/api/client';
import { remote, useApiQuery } from '@/components/api/hooks';
import { MultiCombobox } from '@/components/ui/combobox';
import { FormField } from '@/components/ui/field';
import { TextField } from '@/components/ui/text-field';
import { Switch } from '@/components/ui/toggles';

export type Kit = Output<'GET /connections/:name/kit'>;

export interface KitDialogProps {
  name: string;
  address: string;
  kit: Kit;
  onClose: () => void;
}

export const noAdmin = { username: '', password: '' };

/** Where the kit has not told its settings, its switch is left alone. */
export function settingsOf({ listed, state, version }: Kit) {
  return { tables: listed, enabled: version === undefined ? undefined : state !== 'off' };
}

export function SettingsFields<Values extends FieldValues, Parsed>({
  control,
  name,
  kit,
}: Pick<KitDialogProps, 'name' | 'kit'> & { control: Control<Values, unknown, Parsed> }) {
  const tables = useApiQuery('GET /connections/:name/tables', { name }, remote);
  const options = tables.data?.map(({ name, label }) => ({
    value: name,
    label: name,
    hint: label,
  }));
  return (
    <>
      <FormField
        control={control}
        name={'tables' as FieldPath<Values>}
        label="Tables"
        hint={
          tables.error?.message ??
          'The kit reads, writes and deletes these and their child tables, past their ACLs. Include dependants, such as task_sla.'
        }
      >
        {(field) => (
          <MultiCombobox
            {...field}
            placeholder="Choose tables"
            loading={tables.isPending}
            options={options ?? []}
          />
        )}
      </FormField>
      {kit.version !== undefined && (
        <FormField
          control={control}
          name={'enabled' as FieldPath<Values>}
          label="Switched on"
          inline
        >
          {(field) => <Switch {...field} />}
        </FormField>
      )}
    </>
  );
}

export function AdminFields<Values extends FieldValues, Parsed>({
  control,
}: {
  control: Control<Values, unknown, Parsed>;
}) {
  return (
    <>
      <TextField
        control={control}
        name={'username' as FieldPath<Values>}
        label="Admin user name"
        autoComplete="off"
      />
      <TextField
        control={control}
        name={'password' as FieldPath<Values>}
        label="Admin password"
        type="password"
        autoComplete="new-password"
        hint="An administrator of the instance. Used once, and never stored or logged."
      />
    </>
  );
}
