import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '@/api/client';
import { type Tone, tones } from './badge';
import { cn } from './cn';

const icons = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

export function Notice({
  tone = 'neutral',
  title,
  action,
  children,
}: {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}) {
  const Icon = icons[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={cn('flex flex-wrap items-center gap-2.5 rounded-lg px-3 py-2.5', tones[tone])}
    >
      <div className="flex min-w-0 grow basis-56 gap-2.5">
        <Icon className="mt-0.5 size-4 shrink-0" />
        <div className="min-w-0 wrap-anywhere">
          {title && <p className="font-medium whitespace-pre-line">{title}</p>}
          {children && <div className="text-ink">{children}</div>}
        </div>
      </div>
      {action && <div className="flex gap-2 text-ink">{action}</div>}
    </div>
  );
}

/** A failure's cause and remedy. Draws nothing while there is no error. */
export function ErrorNotice({ error, action }: { error: unknown; action?: ReactNode }) {
  if (!(error instanceof Error)) return null;
  return (
    <Notice tone="bad" title={error.message} action={action}>
      {error instanceof ApiError && error.remedy}
    </Notice>
  );
}
