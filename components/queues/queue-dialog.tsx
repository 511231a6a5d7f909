'use client';

import { useWatch } from 'react-hook-form';
import type { Output } from '@/api/client';
import { useSchemaForm, useSubmit } from '@/components/api/form';
import { call, useApiQuery } from '@/components/api/hooks';
import { showWarnings } from '@/components/api/warnings';
import { FormField } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Select } from '@/components/ui/select';
import { TextField } from '@/components/ui/text-field';
import { queueSchema } from '@/engine/config/queue';

export type Queue = Output<'GET /queues/:name'>;

const encryptions = queueSchema.shape.encryption
  .unwrap()
  .options.map((value) => ({ value, label: value.toUpperCase() }));

const childCounts = [
  { value: 'none', label: 'None' },
  ...[...queueSchema.shape.children.unwrap().values].map((count) => ({
    value: String(count),
    label: String(count),
  })),
];

export function QueueDialog({ saved, onClose }: { saved?: Queue; onClose: () => void }) {
  const targets = useApiQuery('GET /connections', {}).data;
  const form = useSchemaForm(
    queueSchema,
    saved?.config ?? { name: '', target: '', encryption: 'aes-256-gcm' },
  );
  // The field's own value falls back to the saved one when it is cleared.
  const { children } = useWatch({ control: form.control });
  const submission = useSubmit(
    form,
    (config) =>
      saved
        ? call('PUT /queues/:currentName', { ...config, currentName: saved.name })
        : call('POST /queues', config),
    {
      done: 'Queue saved',
      onSuccess({ warnings }) {
        showWarnings(warnings);
        onClose();
      },
    },
  );
  return (
    <FormDialog
      title={saved ? 'Edit queue' : 'New queue'}
      action="Save queue"
      submission={submission}
      onClose={onClose}
    >
      <TextField control={form.control} name="name" label="Name" />
      <FormField
        control={form.control}
        name="target"
        label="Target"
        hint={targets?.length === 0 && 'Add a connection first.'}
      >
        {(field) => (
          <Select
            {...field}
            disabled={!targets?.length}
            options={targets?.map(({ name }) => ({ value: name, label: name })) ?? []}
          />
        )}
      </FormField>
      <FormField
        control={form.control}
        name="encryption"
        label="Encryption"
        hint="Covers messages while they wait in Shareline, not the rows in the target."
      >
        {(field) => <Select {...field} options={encryptions} />}
      </FormField>
      <FormField
        control={form.control}
        name="children"
        label="Child queues"
        hint="Parallel lanes, split by key. Each record keeps its order."
      >
        {(field) => (
          <Select
            {...field}
            value={String(children ?? 'none')}
            onChange={(count) => field.onChange(Number(count) || undefined)}
            options={childCounts}
          />
        )}
      </FormField>
    </FormDialog>
  );
}
