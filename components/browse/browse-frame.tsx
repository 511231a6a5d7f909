import type { ReactNode } from 'react';
import { paths } from '@/components/shell/paths';
import { RequireRole } from '@/components/shell/session';
import { PageHeader } from '@/components/ui/page-header';
import { LinkTabs } from '@/components/ui/tabs';

const tabs = [
  { href: paths.browse({}), label: 'Tables' },
  { href: paths.browseArchive({}), label: 'Archived records' },
];

export function BrowseFrame({ children }: { children: ReactNode }) {
  return (
    <RequireRole role="operator">
      <PageHeader
        title="Browse"
        description="The rows of any source, target or archive, read-only."
      />
      <LinkTabs label="What to browse" tabs={tabs} />
      {children}
    </RequireRole>
  );
}
