'use client';

import { Copy, Pencil, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { paths } from '@/components/shell/paths';
import { Confirm } from '@/components/ui/dialog';
import { ActionsMenu, MenuItem, MenuSeparator } from '@/components/ui/menu';
import { useCloneShare } from './use-clone-share';

/** `afterDelete` is where to go, from a page that shows only this share. */
export function ShareActions({ name, afterDelete }: { name: string; afterDelete?: string }) {
  const router = useRouter();
  const [deleting, setDeleting] = useState(false);
  const clone = useCloneShare();
  const remove = useApiMutation('DELETE /shares/:name', {
    done: `Deleted ${name}`,
    goTo: afterDelete,
    inlineError: true,
  });
  return (
    <>
      <ActionsMenu of={name}>
        {!afterDelete && (
          <MenuItem icon={Pencil} onSelect={() => router.push(paths.editShare(name))}>
            Edit
          </MenuItem>
        )}
        <MenuItem icon={Copy} onSelect={() => clone.mutate({ name })}>
          Clone
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger onSelect={() => setDeleting(true)}>
          Delete
        </MenuItem>
      </ActionsMenu>
      {deleting && (
        <Confirm
          title={`Delete ${name}?`}
          description="Its runs and their logs go with it. The rows that it wrote stay in the target."
          action="Delete share"
          onConfirm={() => remove.mutateAsync({ name })}
          onClose={() => setDeleting(false)}
        />
      )}
    </>
  );
}
