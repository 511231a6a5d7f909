'use client';

import { useState } from 'react';
import { useSchemaForm, useSubmit } from '@/components/api/form';
import { call } from '@/components/api/hooks';
import { CopyButton } from '@/components/ui/copy-button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { DialogForm } from '@/components/ui/form-dialog';
import { TextField } from '@/components/ui/text-field';
import { newTokenSchema } from '@/engine/access/schemas';
import { RoleField } from './role-field';

export function NewToken({ onClose }: { onClose: () => void }) {
  const [token, setToken] = useState<string>();
  const form = useSchemaForm(newTokenSchema, { name: '', role: 'viewer' });
  const submission = useSubmit(form, (values) => call('POST /tokens', values), {
    onSuccess: (created) => setToken(created.token),
  });
  if (token) {
    return (
      <Dialog
        title="Copy your token"
        description="This is the only time that it is shown. Shareline keeps just its hash."
        onClose={onClose}
      >
        <code className="mb-4 block rounded-md bg-subtle p-3 text-xs break-all select-all">
          {token}
        </code>
        <DialogActions dismiss="Done">
          <CopyButton autoFocus variant="primary" text={token} />
        </DialogActions>
      </Dialog>
    );
  }
  return (
    <Dialog title="New token" onClose={onClose}>
      <DialogForm action="Create token" submission={submission}>
        <TextField
          control={form.control}
          name="name"
          label="Name"
          hint="The audit log shows it beside whatever the token does."
        />
        <RoleField control={form.control} name="role" />
      </DialogForm>
    </Dialog>
  );
}
