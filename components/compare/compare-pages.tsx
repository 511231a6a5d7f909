'use client';

import { useApiQuery } from '@/components/api/hooks';
import { paths } from '@/components/shell/paths';
import { PageHeader } from '@/components/ui/page-header';
import { Loaded } from '@/components/ui/states';
import { CompareButtons, LatestComparison } from './compare-panel';
import { ComparisonResult, whileGoing } from './comparison-result';
import { wordsFor } from './words';

export function ShareComparePage({ name }: { name: string }) {
  return (
    <>
      <PageHeader
        title={`Compare ${name}`}
        parent={{ href: paths.share(name), label: name }}
        description={wordsFor('bulk').description}
        actions={<CompareButtons name={name} kind="bulk" />}
      />
      <LatestComparison name={name} kind="bulk" />
    </>
  );
}

export function ComparisonPage({ id }: { id: number }) {
  const query = useApiQuery(
    'GET /comparisons/:id',
    { id },
    { refetchInterval: ({ state }) => whileGoing(state.data) },
  );
  const run = query.data?.run;
  return (
    <>
      <PageHeader
        title={`What run ${id} found`}
        parent={run && { href: paths.of(run.shareKind, run.share), label: run.share }}
      />
      <Loaded query={query}>
        {(comparison) => <ComparisonResult comparison={comparison} follow />}
      </Loaded>
    </>
  );
}
