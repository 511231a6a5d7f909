'use client';

import { useSearchParams } from 'next/navigation';
import { useEffect } from 'react';
import { useSchemaForm, useSubmit } from '@/components/api/form';
import { call } from '@/components/api/hooks';
import { TextField } from '@/components/ui/text-field';
import { signInSchema } from '@/engine/access/schemas';
import { EntryForm } from './entry-form';
import { returnAddress } from './return-address';

export function SignInForm() {
  const next = useSearchParams().get('next');
  const form = useSchemaForm(signInSchema, { email: '', password: '' });
  const submission = useSubmit(form, (credentials) => call('POST /sign-in', credentials), {
    onSuccess: () => location.assign(returnAddress(next, location.origin)),
  });
  useEffect(() => form.setFocus('email'), [form]);
  return (
    <EntryForm action="Sign in" submission={submission}>
      <TextField
        control={form.control}
        name="email"
        label="Email"
        type="email"
        autoComplete="username"
      />
      <TextField
        control={form.control}
        name="password"
        label="Password"
        type="password"
        autoComplete="current-password"
      />
    </EntryForm>
  );
}
