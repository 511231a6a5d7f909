'use client';

import { Copy, Pencil, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { paths } from '@/components/shell/paths';
import { Confirm } from '@/components/ui/dialog';
import { ActionsMenu, MenuItem, MenuSeparator } from '@/components/ui/menu';
import type { ShareKind } from '@/engine/config/kinds';
import { kindWords } from './kind-words';
import { useCloneShare } from './use-clone-share';

/** `afterDelete` is where to go, from a page that shows only this share. */
export function ShareActions({
  name,
  kind,
  afterDelete,
}: {
  name: string;
  kind: ShareKind;
  afterDelete?: string;
}) {
  const router = useRouter();
  const [deleting, setDeleting] = useState(false);
  const clone = useCloneShare();
  const remove = useApiMutation(`DELETE /${kind}s/:name`, {
    done: `Deleted ${name}`,
    goTo: afterDelete,
    inlineError: true,
  });
  return (
    <>
      <ActionsMenu of={name}>
        {!afterDelete && (
          <MenuItem icon={Pencil} onSelect={() => router.push(paths.edit(kind, name))}>
            Edit
          </MenuItem>
        )}
        {kind === 'share' && (
          <MenuItem icon={Copy} onSelect={() => clone.mutate({ name })}>
            Clone
          </MenuItem>
        )}
        {(kind === 'share' || !afterDelete) && <MenuSeparator />}
        <MenuItem icon={Trash2} danger onSelect={() => setDeleting(true)}>
          Delete
        </MenuItem>
      </ActionsMenu>
      {deleting && (
        <Confirm
          title={`Delete ${name}?`}
          description={`Its runs and their logs go with it. ${kindWords[kind].outlasts}`}
          action={`Delete ${kind}`}
          onConfirm={() => remove.mutateAsync({ name })}
          onClose={() => setDeleting(false)}
        />
      )}
    </>
  );
}
