'use client';

import { type LucideIcon, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '@/api/client';
import { Button } from './button';
import { ErrorNotice } from './notice';

export function EmptyState({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="grid justify-items-center rounded-lg border border-dashed border-line-strong px-6 py-12 text-center">
      <span className="mb-3 grid size-9 place-items-center rounded-lg bg-subtle text-muted">
        <Icon className="size-4.5" />
      </span>
      <p className="text-base font-medium">{title}</p>
      {children && <p className="mt-1 max-w-md text-muted">{children}</p>}
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div role="status" aria-label="Loading" className="grid gap-4 rounded-lg border p-4">
      {['w-1/3', 'w-4/5', 'w-3/5'].map((width) => (
        <div key={width} className={`h-3.5 animate-pulse rounded-sm bg-subtle ${width}`} />
      ))}
    </div>
  );
}

/** Draws a query's data, or its wait or failure. Data that failed to refresh says so. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: {
    data: Data | undefined;
    error: Error | null;
    isFetching: boolean;
    refetch: () => unknown;
  };
  children: (data: Data) => ReactNode;
}) {
  if (query.error instanceof ApiError && query.error.code === 'not_found') {
    return (
      <EmptyState icon={SearchX} title="Not found">
        {query.error.message} {query.error.remedy}
      </EmptyState>
    );
  }
  const retry = (
    <Button size="sm" busy={query.isFetching} onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  return (
    <>
      {query.error && (
        <div className="not-last:mb-4">
          <ErrorNotice error={query.error} action={retry} />
        </div>
      )}
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  );
}
