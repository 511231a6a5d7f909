'use client';

import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { formatMoment } from '@/components/ui/format';
import { Pager, usePaging } from '@/components/ui/pager';
import { Loaded } from '@/components/ui/states';
import type { Run } from './progress';
import { useRunPart } from './run-part';

const levels = {
  info: null,
  warning: <Badge tone="warn">Warning</Badge>,
  error: <Badge tone="bad">Error</Badge>,
};

export function RunLog({ run }: { run: Run }) {
  const paging = usePaging<number>();
  const log = useRunPart(run, 'GET /runs/:id/log', { id: run.id, before: paging.cursor });
  return (
    <Loaded query={log}>
      {({ entries, next }) => (
        <>
          <Card className="px-4 py-3">
            {entries.length === 0 && <p className="text-muted">Nothing yet.</p>}
            <ol className="grid grid-cols-[max-content_minmax(0,1fr)] gap-x-4 gap-y-1.5">
              {entries.map(({ id, at, level, message }) => (
                <li key={id} className="col-span-2 grid grid-cols-subgrid items-baseline">
                  <time
                    dateTime={at}
                    title={formatMoment(at)}
                    className="font-mono text-xs text-muted"
                  >
                    {new Date(at).toLocaleTimeString(undefined, { hourCycle: 'h23' })}
                  </time>
                  <p className="wrap-anywhere">
                    {levels[level]} {message}
                  </p>
                </li>
              ))}
            </ol>
          </Card>
          <Pager paging={paging} next={next} />
        </>
      )}
    </Loaded>
  );
}
