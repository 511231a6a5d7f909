'use client';

import { Pencil, Table2 } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { live, useApiQuery } from '@/components/api/hooks';
import { explainFailure } from '@/components/conditions/explain-failure';
import { useConditionWords, useTable } from '@/components/conditions/use-schema';
import { RunList } from '@/components/runs/run-list';
import { RunShareButton } from '@/components/runs/run-share-button';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { DemoBadge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card, Facts, Section } from '@/components/ui/card';
import { formatCount, plural } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { RelativeTime } from '@/components/ui/relative-time';
import { Loaded } from '@/components/ui/states';
import { LastRun } from './last-run';
import { childSetUps, type SwitchName, switches, volatileNote } from './option-words';
import { ShareActions } from './share-actions';
import type { ShareView } from './share-values';

const parent = { href: '/shares', label: 'Shares' };

function ConditionInWords({
  config: { source, table, condition, timeZone, updatesSinceLastRun },
}: Pick<ShareView, 'config'>) {
  const { data, error } = useConditionWords({ connection: source, table }, condition, timeZone);
  return (
    <>
      {data?.words}
      <code className="block text-xs text-muted">{condition}</code>
      {updatesSinceLastRun && data?.volatile && (
        <p className="text-xs text-muted">{volatileNote}</p>
      )}
      {error && <p className="text-xs text-bad">{explainFailure(error)}</p>}
    </>
  );
}

function Settings({ share: { config, target, sourceType } }: { share: ShareView }) {
  const described = useTable(config.source, config.table).data;
  const labelOf = (name: string) =>
    described?.columns.find((column) => column.name === name)?.label ?? name;
  const turnedOn = (...names: SwitchName[]) =>
    names.filter((name) => config[name]).map((name) => switches[name].label);
  const place = (connection: string, table: string) => (
    <>
      {table} on{' '}
      <Link href={paths.connection(connection)} className="link">
        {connection}
      </Link>
    </>
  );
  const facts: [string, ReactNode][] = [
    ['From', place(config.source, config.table)],
    ['To', place(target, config.targetTable ?? described?.bareName ?? config.table)],
    ['Queue', config.queue],
    ['Condition', config.condition.trim() ? <ConditionInWords config={config} /> : 'None'],
    ['Time zone', config.condition && config.timeZone],
    [
      'Only',
      config.limit
        ? `The first ${formatCount(config.limit)}, in key order`
        : config.ids.length > 0 && plural(config.ids.length, 'listed id'),
    ],
    ['Fields', config.fields.map(labelOf).join(', ') || 'All'],
    ['Key', config.key.join(', ')],
    [
      'Child tables',
      sourceType === 'servicenow' &&
        childSetUps.find(({ value }) => value === config.childTables)?.label,
    ],
    ['Left out', config.excludeChildren.join(', ')],
    ['Also sends', turnedOn('displayValues', 'attachments', 'journals', 'audit').join(' · ')],
    ['Referenced records', config.references.map(labelOf).join(', ')],
    [
      'Later runs',
      turnedOn('updatesSinceLastRun', 'insertOnly').join(' · ') ||
        'Read every match, and insert or update it',
    ],
    ['Updated column', config.updatesSinceLastRun && config.updatedColumn],
    ['Exceptions', turnedOn('acceptHiddenRows', 'allowMerge').join(' · ')],
  ];
  return <Facts facts={facts.filter(([, value]) => Boolean(value))} />;
}

function BrowseLinks({
  share: { config, target, latestRun, lastCompletedRun },
}: {
  share: ShareView;
}) {
  // The run knows the name that the table took, which child set-ups and schemas affect.
  const written = (lastCompletedRun ?? latestRun)?.tables.find(
    ({ related }) => !related,
  )?.targetTable;
  return (
    <>
      <ButtonLink
        size="sm"
        icon={Table2}
        href={paths.browse({
          connection: config.source,
          table: config.table,
          condition: config.condition,
          timeZone: config.timeZone,
          key: config.key,
        })}
      >
        Source rows
      </ButtonLink>
      {written && (
        <ButtonLink
          size="sm"
          icon={Table2}
          href={paths.browse({ connection: target, table: written })}
        >
          Target rows
        </ButtonLink>
      )}
    </>
  );
}

function Status({ share }: { share: ShareView }) {
  const currentAsOf = share.lastCompletedRun?.startedAt;
  return (
    <div className="flex flex-wrap items-center gap-x-3">
      <LastRun share={share} />
      {currentAsOf && (
        <span>
          Current as of <RelativeTime at={currentAsOf} />
        </span>
      )}
    </div>
  );
}

export function ShareDetail({ name }: { name: string }) {
  const query = useApiQuery('GET /shares/:name', { name }, live);
  const mayChange = useCan('operator');
  const { data } = query;
  return (
    <>
      <PageHeader
        title={name}
        parent={parent}
        badges={<DemoBadge demo={data?.demo ?? false} />}
        description={data && <Status share={data} />}
        actions={
          data &&
          mayChange && (
            <>
              <ButtonLink icon={Pencil} href={paths.editShare(name)}>
                Edit
              </ButtonLink>
              <RunShareButton share={name} variant="primary" />
              <ShareActions name={name} afterDelete={parent.href} />
            </>
          )
        }
      />
      <Loaded query={query}>
        {(share) => (
          <div className="grid grid-cols-1 gap-8">
            {share.latestRun?.error && (
              <Notice
                tone={share.latestRun.status === 'failed' ? 'bad' : 'warn'}
                title="The last run did not complete"
                action={
                  <ButtonLink size="sm" href={paths.run(share.latestRun.id)}>
                    Open the run
                  </ButtonLink>
                }
              >
                {share.latestRun.error}
              </Notice>
            )}
            <Section title="Settings" actions={mayChange && <BrowseLinks share={share} />}>
              <Card className="p-4">
                <Settings share={share} />
              </Card>
            </Section>
            <Section title="Runs">
              <RunList share={name} />
            </Section>
          </div>
        )}
      </Loaded>
    </>
  );
}
