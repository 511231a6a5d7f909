import type { ReactNode } from 'react';
import type { Submission } from '@/components/api/form';
import { Button, ButtonLink } from './button';
import { FormActions } from './field';
import { ErrorNotice } from './notice';

/** The foot of a form that has a page to itself. `cancel` is the page to go back to. */
export function SaveActions({
  submission: { error, busy },
  cancel,
  action,
  children,
}: {
  submission: Submission;
  cancel: string;
  action: string;
  children?: ReactNode;
}) {
  return (
    <FormActions>
      {error && (
        <div className="w-full">
          <ErrorNotice error={error} />
        </div>
      )}
      {children}
      <ButtonLink href={cancel}>Cancel</ButtonLink>
      <Button type="submit" variant="primary" busy={busy}>
        {action}
      </Button>
    </FormActions>
  );
}
