'use client';

import { Pause, Pencil, Play, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { useCan } from '@/components/shell/session';
import { Button } from '@/components/ui/button';
import { Confirm } from '@/components/ui/dialog';
import { ActionsMenu, MenuItem } from '@/components/ui/menu';
import { type Queue, QueueDialog } from './queue-dialog';

function AdminActions({ queue }: { queue: Queue }) {
  const { name } = queue;
  const [dialog, setDialog] = useState<'edit' | 'delete'>();
  const close = () => setDialog(undefined);
  const remove = useApiMutation('DELETE /queues/:name', {
    done: 'Queue deleted',
    inlineError: true,
  });
  return (
    <>
      <ActionsMenu of={name}>
        <MenuItem icon={Pencil} onSelect={() => setDialog('edit')}>
          Edit
        </MenuItem>
        <MenuItem danger icon={Trash2} onSelect={() => setDialog('delete')}>
          Delete
        </MenuItem>
      </ActionsMenu>
      {dialog === 'edit' && <QueueDialog saved={queue} onClose={close} />}
      {dialog === 'delete' && (
        <Confirm
          title={`Delete ${name}?`}
          description="What it has delivered stays in the target."
          action="Delete queue"
          onConfirm={() => remove.mutateAsync({ name })}
          onClose={close}
        />
      )}
    </>
  );
}

export function QueueActions({ queue }: { queue: Queue }) {
  const { name, paused } = queue;
  const canEdit = useCan('admin');
  const toggle = useApiMutation(paused ? 'POST /queues/:name/resume' : 'POST /queues/:name/pause');
  if (!useCan('operator')) return null;
  return (
    <div className="flex items-center justify-end gap-1">
      <Button
        size="sm"
        icon={paused ? Play : Pause}
        busy={toggle.isPending}
        onClick={() => toggle.mutate({ name })}
      >
        {paused ? 'Resume' : 'Pause'}
        <span className="sr-only"> {name}</span>
      </Button>
      {canEdit && <AdminActions queue={queue} />}
    </div>
  );
}
