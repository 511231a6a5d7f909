'use client';

import { GitCompareArrows, Zap } from 'lucide-react';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { useCan } from '@/components/shell/session';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { EmptyState, Loaded } from '@/components/ui/states';
import { ComparisonResult, whileGoing } from './comparison-result';
import { wordsFor } from './words';

interface Subject {
  name: string;
  kind: 'bulk' | 'archive' | 'restore';
}

function useLatest(name: string) {
  return useApiQuery(
    'GET /shares/:name/comparison',
    { name },
    { refetchInterval: ({ state }) => whileGoing(state.data?.latest) },
  );
}

export function CompareButtons({ name, kind }: Subject) {
  const { data } = useLatest(name);
  const start = useApiMutation('POST /shares/:name/comparisons');
  if (!useCan('operator') || !data) return null;
  const button = (quick: boolean) => ({
    busy: start.isPending && start.variables.quick === quick,
    disabledReason: whileGoing(data.latest) ? 'One is under way.' : undefined,
    onClick: () => start.mutate({ name, quick }),
  });
  return (
    <>
      {kind !== 'restore' && (
        <Button icon={Zap} {...button(true)}>
          Quick compare
        </Button>
      )}
      <Button icon={GitCompareArrows} {...button(false)}>
        {wordsFor(kind).start}
      </Button>
    </>
  );
}

export function LatestComparison({ name, kind }: Subject) {
  return (
    <Loaded query={useLatest(name)}>
      {({ latest }) =>
        latest ? (
          <ComparisonResult comparison={latest} />
        ) : (
          <EmptyState
            icon={GitCompareArrows}
            title={`No ${wordsFor(kind).title.toLowerCase()} yet`}
          >
            {kind !== 'restore' &&
              'A compare reads every field. A quick one reads only keys and versions.'}
          </EmptyState>
        )
      }
    </Loaded>
  );
}

/** A section for the page of a share or an archive. For a restore it is the preview. */
export function ComparePanel(subject: Subject) {
  const { title, description } = wordsFor(subject.kind);
  return (
    <Section title={title} description={description} actions={<CompareButtons {...subject} />}>
      <LatestComparison {...subject} />
    </Section>
  );
}
