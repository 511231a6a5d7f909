import { ChevronLeft } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { cn } from './cn';

export function PageHeader({
  title,
  badges,
  description,
  parent,
  actions,
}: {
  title: string;
  badges?: ReactNode;
  description?: ReactNode;
  parent?: { href: string; label: string };
  actions?: ReactNode;
}) {
  return (
    <header className="mb-6">
      {parent && (
        <Link
          href={parent.href}
          className="mb-2 -ml-1 inline-flex items-center gap-0.5 rounded-sm text-muted hover:text-ink"
        >
          <ChevronLeft className="size-3.5" />
          {parent.label}
        </Link>
      )}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className={cn('min-w-0 grow', description && 'basis-64')}>
          <div className="flex min-h-8 flex-wrap items-center gap-x-2.5">
            <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
            {badges}
          </div>
          {description && <div className="mt-0.5 wrap-anywhere text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </header>
  );
}
