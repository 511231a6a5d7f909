'use client';

import type { ReactNode } from 'react';
import type { Submission } from '@/components/api/form';
import { Button } from './button';
import { Dialog, DialogActions, type DialogProps } from './dialog';
import { ErrorNotice } from './notice';

interface FormProps {
  action: string;
  submission: Submission;
  children: ReactNode;
}

export function DialogForm({ action, submission, children }: FormProps) {
  return (
    <form noValidate onSubmit={submission.submit} className="grid grid-cols-1 gap-4">
      {children}
      <ErrorNotice error={submission.error} />
      <DialogActions>
        <Button type="submit" variant="primary" busy={submission.busy}>
          {action}
        </Button>
      </DialogActions>
    </form>
  );
}

export function FormDialog({ action, submission, children, ...dialog }: DialogProps & FormProps) {
  return (
    <Dialog {...dialog}>
      <DialogForm action={action} submission={submission}>
        {children}
      </DialogForm>
    </Dialog>
  );
}
