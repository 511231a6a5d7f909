'use client';

import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { Button } from './button';

interface Paging<Cursor> {
  /** Where the current page starts. Undefined on the first. */
  cursor: Cursor | undefined;
  page: number;
  back: () => void;
  forward: (next: Cursor) => void;
}

/** Keyset paging. It goes back to the first page whenever `filters` change. */
export function usePaging<Cursor>(...filters: unknown[]): Paging<Cursor> {
  const scope = JSON.stringify(filters);
  const [trail, setTrail] = useState({ scope, cursors: [] as Cursor[] });
  if (trail.scope !== scope) setTrail({ scope, cursors: [] });
  const { cursors } = trail;
  return {
    cursor: cursors.at(-1),
    page: cursors.length + 1,
    back: () => setTrail({ scope, cursors: cursors.slice(0, -1) }),
    forward: (next) => setTrail({ scope, cursors: [...cursors, next] }),
  };
}

export function Pager<Cursor>({ paging, next }: { paging: Paging<Cursor>; next?: Cursor }) {
  // `next` is still the old page's while the new one loads.
  const canAdvance = next !== undefined && JSON.stringify(next) !== JSON.stringify(paging.cursor);
  if (paging.page === 1 && next === undefined) return null;
  return (
    <div className="mt-3 flex items-center justify-end gap-2">
      <span role="status" className="mr-1 text-xs text-muted">
        Page {paging.page}
      </span>
      <Button
        size="sm"
        icon={ChevronLeft}
        disabledReason={paging.page === 1 ? 'This is the first page.' : undefined}
        onClick={() => paging.back()}
      >
        Previous
      </Button>
      <Button
        size="sm"
        disabledReason={next === undefined ? 'This is the last page.' : undefined}
        onClick={() => canAdvance && paging.forward(next)}
      >
        Next
        <ChevronRight />
      </Button>
    </div>
  );
}
