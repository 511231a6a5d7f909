import type { ReactNode } from 'react';
import { cn } from './cn';

export const tones = {
  neutral: 'bg-subtle text-muted',
  accent: 'bg-accent-soft text-accent-ink',
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
};

export type Tone = keyof typeof tones;

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      className={cn(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded-md px-1.5 align-top text-xs font-medium tracking-normal whitespace-nowrap [&>svg]:size-3',
        tones[tone],
      )}
    >
      {children}
    </span>
  );
}

export function DemoBadge({ demo }: { demo: boolean }) {
  return demo ? <Badge>Demo</Badge> : null;
}
