'use client';

import { GitCompareArrows, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { live, useApiQuery } from '@/components/api/hooks';
import { useTable } from '@/components/conditions/use-schema';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { ButtonLink } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { formatCount, plural } from '@/components/ui/format';
import { DetailFrame } from './detail-frame';
import { childSetUps, type SwitchName, switches } from './option-words';
import { ConditionInWords, GivenFacts, Place, Scheduled } from './setting-words';
import type { ShareView } from './share-values';

function Settings({ share }: { share: ShareView }) {
  const { config, target, sourceType } = share;
  const described = useTable(config.source, config.table).data;
  const labelOf = (name: string) =>
    described?.columns.find((column) => column.name === name)?.label ?? name;
  const turnedOn = (...names: SwitchName[]) =>
    names.filter((name) => config[name]).map((name) => switches[name].label);
  const facts: [string, ReactNode][] = [
    ['From', <Place table={config.table} connection={config.source} />],
    [
      'To',
      <Place
        table={config.targetTable ?? described?.bareName ?? config.table}
        connection={target}
      />,
    ],
    ['Queue', config.queue],
    ['Condition', <ConditionInWords of={config} />],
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
    ['Exceptions', turnedOn('acceptHiddenRows', 'allowMerge', 'acceptLosses').join(' · ')],
    ['Schedules', <Scheduled {...share} />],
  ];
  return <GivenFacts facts={facts} />;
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

export function ShareDetail({ name }: { name: string }) {
  const query = useApiQuery('GET /shares/:name', { name }, live);
  const mayChange = useCan('operator');
  const compare = (
    <ButtonLink icon={GitCompareArrows} href={paths.compare(name)}>
      Compare
    </ButtonLink>
  );
  return (
    <DetailFrame kind="share" name={name} query={query} actions={mayChange && compare}>
      {(share) => (
        <Section title="Settings" actions={mayChange && <BrowseLinks share={share} />}>
          <Settings share={share} />
        </Section>
      )}
    </DetailFrame>
  );
}
