'use client';

import { Table2 } from 'lucide-react';
import Link from 'next/link';
import { useApiQuery } from '@/components/api/hooks';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { DemoBadge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { RelativeTime } from '@/components/ui/relative-time';
import { RunStatusBadge } from '@/components/ui/run-status-badge';
import { Loaded } from '@/components/ui/states';
import type { Run } from './progress';
import { RunControls } from './run-controls';
import { RunFailures } from './run-failures';
import { RunLog } from './run-log';
import { RunProgress } from './run-progress';
import { RunTables } from './run-tables';

function Origin({ run }: { run: Run }) {
  const link = (href: string, name: string) => (
    <Link href={href} className="link">
      {name}
    </Link>
  );
  return (
    <>
      {link(paths.share(run.share), run.share)} from{' '}
      {link(paths.connection(run.source), run.source)} to{' '}
      {link(paths.connection(run.target), run.target)}, started <RelativeTime at={run.createdAt} />{' '}
      by {run.startedBy}
    </>
  );
}

function Waiting({ run }: { run: Run }) {
  // A run cannot know that nobody is there to take it.
  const { data } = useApiQuery('GET /overview', {}, { refetchInterval: 10_000 });
  const noWorker = data?.workers === 0 && run.status !== 'paused';
  const reason = noWorker ? 'No worker is running.' : run.waitingFor;
  return (
    reason && (
      <Notice tone="warn" title="Waiting">
        {reason}
      </Notice>
    )
  );
}

function BrowseButton({ run: { target, tables } }: { run: Run }) {
  const href = paths.browse({ connection: target, table: tables[0]?.targetTable });
  return (
    <ButtonLink size="sm" icon={Table2} href={href}>
      Browse rows
    </ButtonLink>
  );
}

function RunBody({ run, at }: { run: Run; at: number }) {
  const seesRecords = useCan('operator');
  const failed = run.tables.reduce((sum, table) => sum + table.failed, 0);
  return (
    <div className="grid grid-cols-1 gap-6">
      {!run.finished && <Waiting run={run} />}
      {run.error && (
        <Notice
          tone={run.status === 'failed' ? 'bad' : 'warn'}
          title={run.status === 'failed' ? 'The run stopped' : 'The copy is not whole'}
        >
          {run.error}
        </Notice>
      )}
      <RunProgress run={run} at={at} />
      {failed > 0 && (
        <Section title="Failed records">
          {seesRecords ? (
            <RunFailures run={run} total={failed} />
          ) : (
            <Notice>Causes can quote a record, so only operators and admins see them.</Notice>
          )}
        </Section>
      )}
      {run.tables.length > 0 && (
        <Section title="Tables" actions={seesRecords && <BrowseButton run={run} />}>
          <RunTables run={run} />
        </Section>
      )}
      <Section title="Log" description="Newest first.">
        <RunLog run={run} />
      </Section>
    </div>
  );
}

export function RunDetail({ id }: { id: number }) {
  const canControl = useCan('operator');
  const query = useApiQuery(
    'GET /runs/:id',
    { id },
    { refetchInterval: ({ state }) => (state.data?.finished === false ? 1000 : false) },
  );
  const run = query.data;
  return (
    <>
      <PageHeader
        parent={{ href: '/runs', label: 'Runs' }}
        title={`Run ${id}`}
        badges={
          run && (
            <span role="status" className="flex gap-1.5">
              <RunStatusBadge status={run.status} />
              <DemoBadge demo={run.demo} />
            </span>
          )
        }
        description={run && <Origin run={run} />}
        actions={run && canControl && <RunControls run={run} />}
      />
      <Loaded query={query}>{(run) => <RunBody run={run} at={query.dataUpdatedAt} />}</Loaded>
    </>
  );
}
