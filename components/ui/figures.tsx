import type { ReactNode } from 'react';
import { cn } from './cn';

/** A row of named numbers, for the foot or the whole of a card. Give it its columns. */
export function Figures({
  figures,
  className,
}: {
  figures: readonly (readonly [name: string, value: ReactNode])[];
  className: string;
}) {
  return (
    <dl className={cn('grid gap-px bg-line tabular-nums', className)}>
      {figures.map(([name, value]) => (
        <div key={name} className="bg-surface px-4 py-3">
          <dt className="text-xs text-muted">{name}</dt>
          <dd className="text-lg font-semibold">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
