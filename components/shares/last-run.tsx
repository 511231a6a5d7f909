import Link from 'next/link';
import { paths } from '@/components/shell/paths';
import { RunStatusBadge } from '@/components/ui/run-status-badge';
import type { ShareView } from './share-values';

export function LastRun({ share: { latestRun } }: { share: Pick<ShareView, 'latestRun'> }) {
  if (!latestRun) return <span className="whitespace-nowrap text-muted">Not run yet</span>;
  return (
    <Link
      href={paths.run(latestRun.id)}
      title={latestRun.error ?? undefined}
      className="inline-flex min-h-6 items-center rounded-md"
    >
      <RunStatusBadge status={latestRun.status} />
    </Link>
  );
}
