'use client';

import { live, useApiMutation, useApiQuery } from '@/components/api/hooks';
import { relatedInWords } from '@/components/archives/archive-values';
import { OnArchive } from '@/components/archives/on-archive';
import { ComparePanel } from '@/components/compare/compare-panel';
import { DetailFrame } from '@/components/shares/detail-frame';
import { hazardIn, useMayHandle } from '@/components/shares/hazard';
import { ConditionInWords, GivenFacts, Place } from '@/components/shares/setting-words';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { NameLinks } from '@/components/ui/name-links';
import { ErrorNotice } from '@/components/ui/notice';
import { Losses } from './losses';
import { type RestoreView, useRestoreEnds } from './use-restore-ends';

function Settings({ restore: { config, source, target } }: { restore: RestoreView }) {
  const { stored, hasRelatedData } = useRestoreEnds(config, false);
  const condition = stored ? (
    <OnArchive stored={stored}>
      <ConditionInWords of={{ ...config, source, table: stored.table.name }} />
    </OnArchive>
  ) : (
    config.condition || 'None'
  );
  return (
    <GivenFacts
      facts={[
        [
          'Archive',
          config.archive ? (
            <NameLinks names={[config.archive]} href={paths.archive} />
          ) : (
            <Place table={config.storedArchive ?? `That of ${config.table}`} connection={source} />
          ),
        ],
        ['As of', config.asOfRun ? `Its run ${config.asOfRun}` : 'Its latest completed run'],
        ['Condition', condition],
        ['Time zone', config.condition && config.timeZone],
        ['Related data', hasRelatedData && relatedInWords(config)],
        ['To', <NameLinks names={[target]} href={paths.connection} />],
        ['Existing records', config.overwrite ? 'Are overwritten' : 'Are left as they are'],
        [
          'Exceptions',
          config.acceptLosses && 'Accepts what an instance without the kit cannot keep',
        ],
      ]}
    />
  );
}

function Consent({ restore: { name, config } }: { restore: RestoreView }) {
  const save = useApiMutation('PUT /restores/:currentName', { done: 'Accepted the losses' });
  if (!useMayHandle(hazardIn(config))) return null;
  return (
    <Button
      size="sm"
      busy={save.isPending}
      onClick={() => save.mutate({ ...config, currentName: name, acceptLosses: true })}
    >
      Accept these losses
    </Button>
  );
}

export function RestoreDetail({ name }: { name: string }) {
  const query = useApiQuery('GET /restores/:name', { name }, live);
  const config = query.data?.config;
  const { held, losses } = useRestoreEnds(config, useCan('operator'));
  const lost = losses.data ?? [];
  const awaitsConsent = lost.length > 0 && !config?.acceptLosses;
  return (
    <DetailFrame
      kind="restore"
      name={name}
      query={query}
      cannotRun={awaitsConsent ? 'Accept the losses first, or install the kit.' : undefined}
    >
      {(restore) => (
        <>
          <ErrorNotice error={held.error ?? losses.error} />
          {lost.length > 0 && (
            <Losses destination={restore.target} losses={lost}>
              {awaitsConsent && <Consent restore={restore} />}
            </Losses>
          )}
          <Section title="Settings">
            <Settings restore={restore} />
          </Section>
          <ComparePanel name={name} kind="restore" />
        </>
      )}
    </DetailFrame>
  );
}
