'use client';

import { useRouter } from 'next/navigation';
import type { Output } from '@/api/client';
import { NewPasswordField } from '@/components/access/new-password-field';
import { useSchemaForm, useSubmit } from '@/components/api/form';
import { call, useApiMutation } from '@/components/api/hooks';
import { Confirm } from '@/components/ui/dialog';
import { FormDialog } from '@/components/ui/form-dialog';
import { TextField } from '@/components/ui/text-field';
import { newUserSchema } from '@/engine/access/schemas';
import { RoleField } from './role-field';

export type User = Output<'GET /users'>[number];

interface UserDialogProps {
  user: User;
  onClose: () => void;
}

export function AddUser({ onClose }: { onClose: () => void }) {
  const form = useSchemaForm(newUserSchema, { name: '', email: '', password: '', role: 'viewer' });
  const submission = useSubmit(form, (user) => call('POST /users', user), {
    done: 'User added',
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Add a user"
      description="Shareline sends no mail, so pass the password on yourself."
      action="Add user"
      submission={submission}
      onClose={onClose}
    >
      <TextField control={form.control} name="name" label="Name" />
      <TextField control={form.control} name="email" label="Email" type="email" />
      <NewPasswordField control={form.control} name="password" label="Password" />
      <RoleField control={form.control} name="role" />
    </FormDialog>
  );
}

export function ChangeRole({ user: { id, name, role }, onClose }: UserDialogProps) {
  const router = useRouter();
  const form = useSchemaForm(newUserSchema.pick({ role: true }), { role });
  const submission = useSubmit(form, (change) => call('PATCH /users/:id', { id, ...change }), {
    done: 'Role changed',
    onSuccess() {
      // It may be the user's own role, which the page gate supplies.
      router.refresh();
      onClose();
    },
  });
  return (
    <FormDialog
      title={`Change the role of ${name}`}
      description={role === 'admin' && 'If they stop being an admin, their tokens stop working.'}
      action="Change role"
      submission={submission}
      onClose={onClose}
    >
      <RoleField control={form.control} name="role" />
    </FormDialog>
  );
}

export function ResetPassword({ user: { id, name }, onClose }: UserDialogProps) {
  const form = useSchemaForm(newUserSchema.pick({ password: true }), { password: '' });
  const submission = useSubmit(
    form,
    (change) => call('PUT /users/:id/password', { id, ...change }),
    { done: 'Password reset', onSuccess: onClose },
  );
  return (
    <FormDialog
      title={`Reset the password of ${name}`}
      description="This signs them out."
      action="Reset password"
      submission={submission}
      onClose={onClose}
    >
      <NewPasswordField control={form.control} name="password" label="New password" />
    </FormDialog>
  );
}

export function RemoveUser({ user: { id, name }, onClose }: UserDialogProps) {
  const remove = useApiMutation('DELETE /users/:id', { done: 'User removed', inlineError: true });
  return (
    <Confirm
      title={`Remove ${name}?`}
      description="They are signed out and their tokens stop working. The audit log keeps what they did."
      action="Remove user"
      onConfirm={() => remove.mutateAsync({ id })}
      onClose={onClose}
    />
  );
}
