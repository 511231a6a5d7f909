'use client';

import { useSchemaForm, useSubmit } from '@/components/api/form';
import { call } from '@/components/api/hooks';
import { FormDialog } from '@/components/ui/form-dialog';
import { TextField } from '@/components/ui/text-field';
import { passwordChangeSchema } from '@/engine/access/schemas';
import { NewPasswordField } from './new-password-field';

export function ChangePassword({ onClose }: { onClose: () => void }) {
  const form = useSchemaForm(passwordChangeSchema, { currentPassword: '', password: '' });
  const submission = useSubmit(form, (change) => call('PUT /me/password', change), {
    done: 'Password changed',
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Change password"
      description="This signs you out everywhere else."
      action="Change password"
      submission={submission}
      onClose={onClose}
    >
      <TextField
        control={form.control}
        name="currentPassword"
        label="Current password"
        type="password"
        autoComplete="current-password"
      />
      <NewPasswordField control={form.control} name="password" label="New password" />
    </FormDialog>
  );
}
