'use client';

import { type ReactNode, useSyncExternalStore } from 'react';
import type { Submission } from '@/components/api/form';
import { Button } from '@/components/ui/button';
import { ErrorNotice } from '@/components/ui/notice';

const never = () => () => {};

/**
 * A form that takes a password. It is disabled until its script runs, since the browser would
 * otherwise submit it by itself, and put the password in the address.
 */
export function EntryForm({
  action,
  submission,
  children,
}: {
  action: string;
  submission: Submission;
  children: ReactNode;
}) {
  const ready = useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
  return (
    <form noValidate onSubmit={submission.submit}>
      <fieldset disabled={!ready} className="grid grid-cols-1 gap-4">
        {children}
        <ErrorNotice error={submission.error} />
        <Button type="submit" variant="primary" busy={submission.busy}>
          {action}
        </Button>
      </fieldset>
    </form>
  );
}
