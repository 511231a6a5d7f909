'use client';

import { Play } from 'lucide-react';
import { useApiMutation } from '@/components/api/hooks';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { Button, type ButtonProps } from '@/components/ui/button';

/** Starts a run of the share and opens it. Viewers do not see the button. */
export function RunShareButton({
  share,
  children = 'Run',
  ...props
}: ButtonProps & { share: string }) {
  const start = useApiMutation('POST /shares/:name/runs', { goTo: ({ id }) => paths.run(id) });
  if (!useCan('operator')) return null;
  return (
    <Button
      icon={Play}
      busy={start.isPending}
      onClick={() => start.mutate({ name: share })}
      {...props}
    >
      {children}
    </Button>
  );
}
