'use client';

import type { ReactNode } from 'react';
import type { Submission } from '@/components/api/form';
import { Button } from './button';
import { Dialog, DialogActions } from './dialog';
import { ErrorNotice } from './notice';

export function FormDialog({
  action,
  submission,
  children,
  ...dialog
}: {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  action: string;
  submission: Submission;
  children: ReactNode;
}) {
  return (
    <Dialog {...dialog}>
      <form noValidate onSubmit={submission.submit} className="grid grid-cols-1 gap-4">
        {children}
        <ErrorNotice error={submission.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={submission.busy}>
            {action}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
