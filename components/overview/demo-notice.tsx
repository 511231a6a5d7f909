'use client';

import { useState } from 'react';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { useCan } from '@/components/shell/session';
import { Button } from '@/components/ui/button';
import { Confirm } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';

export function DemoNotice() {
  const demo = useApiQuery('GET /demo', {}).data;
  const canRemove = useCan('admin');
  const [removing, setRemoving] = useState(false);
  const remove = useApiMutation('DELETE /demo', { done: 'Demo removed', inlineError: true });
  if (!demo?.present) return null;
  const dependants = demo.dependants.map(({ name }) => name);
  const withDependants = dependants.length > 0;
  return (
    <>
      <Notice
        action={
          canRemove && (
            <Button size="sm" onClick={() => setRemoving(true)}>
              Remove demo
            </Button>
          )
        }
      >
        Things marked Demo use a stand-in instance with made-up records, so try anything on them.
      </Notice>
      {removing && (
        <Confirm
          title="Remove the demo?"
          description={`Its settings, runs, copied rows and archived records are deleted. ${
            withDependants
              ? `So are these of yours, which use them: ${dependants.join(', ')}.`
              : 'Nothing of yours is touched.'
          }`}
          action="Remove demo"
          onConfirm={() => remove.mutateAsync({ withDependants })}
          onClose={() => setRemoving(false)}
        />
      )}
    </>
  );
}
