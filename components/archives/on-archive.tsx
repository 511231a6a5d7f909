'use client';

import { type ReactNode, useMemo } from 'react';
import { ArchivedTable } from '@/components/conditions/use-schema';
import type { Stored } from './use-stored';

/** The conditions inside are about an archive, which has no referenced records and no choice lists. */
export function OnArchive({
  stored: { table },
  children,
}: {
  stored: Stored;
  children: ReactNode;
}) {
  const flat = useMemo(() => {
    const columns = table.columns.map((column) => ({
      ...column,
      reference: undefined,
      hasDisplayValue: undefined,
    }));
    return { ...table, columns };
  }, [table]);
  return <ArchivedTable value={flat}>{children}</ArchivedTable>;
}
