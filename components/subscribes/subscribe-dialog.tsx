'use client';

import { useSchemaForm, useSubmit } from '@/components/api/form';
import { call, useApiQuery } from '@/components/api/hooks';
import { FormField } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Select } from '@/components/ui/select';
import { TextField } from '@/components/ui/text-field';
import { Switch } from '@/components/ui/toggles';
import { type SubscribeConfig, subscribeSchema } from '@/engine/config/subscribe';

export function SubscribeDialog({
  saved,
  onClose,
}: {
  saved?: SubscribeConfig;
  onClose: () => void;
}) {
  const connections = useApiQuery('GET /connections', {}).data ?? [];
  const form = useSchemaForm(subscribeSchema, saved ?? { name: '', connection: '', active: true });
  const { control } = form;
  const submission = useSubmit(
    form,
    (config) =>
      saved
        ? call('PUT /subscribes/:currentName', { ...config, currentName: saved.name })
        : call('POST /subscribes', config),
    { done: 'Subscribe saved', onSuccess: onClose },
  );
  return (
    <FormDialog
      title={saved ? 'Edit subscribe' : 'New subscribe'}
      action="Save subscribe"
      submission={submission}
      onClose={onClose}
    >
      <TextField control={control} name="name" label="Name" />
      <FormField control={control} name="connection" label="Connection">
        {(field) => (
          <Select
            {...field}
            options={connections.map(({ name }) => ({ value: name, label: name }))}
          />
        )}
      </FormField>
      <TextField
        control={control}
        name="table"
        label="Table"
        optional
        hint="As the connection names it. Left empty, this covers every table that has no subscribe of its own."
      />
      <FormField
        control={control}
        name="active"
        label="Active"
        inline
        hint="While it is off, bulk shares and restores that write there cannot start."
      >
        {(field) => <Switch {...field} />}
      </FormField>
    </FormDialog>
  );
}
