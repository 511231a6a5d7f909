'use client';

import { useEffect } from 'react';
import { useSchemaForm, useSubmit } from '@/components/api/form';
import { call } from '@/components/api/hooks';
import { TextField } from '@/components/ui/text-field';
import { setupSchema } from '@/engine/access/schemas';
import { EntryForm } from './entry-form';
import { NewPasswordField } from './new-password-field';

export function SetupForm({ token }: { token: string }) {
  const form = useSchemaForm(setupSchema, { token, name: '', email: '', password: '' });
  const submission = useSubmit(form, (admin) => call('POST /setup', admin), {
    onSuccess: () => location.replace('/'),
  });
  useEffect(() => form.setFocus('name'), [form]);
  return (
    <EntryForm action="Create account" submission={submission}>
      <TextField control={form.control} name="name" label="Name" autoComplete="name" />
      <TextField
        control={form.control}
        name="email"
        label="Email"
        type="email"
        autoComplete="username"
      />
      <NewPasswordField control={form.control} name="password" label="Password" />
    </EntryForm>
  );
}
