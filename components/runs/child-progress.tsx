import { Card, Section } from '@/components/ui/card';
import { formatCount } from '@/components/ui/format';
import type { Run } from './progress';

export function ChildProgress({ run: { id, children } }: { run: Run }) {
  if (children.length === 0) return null;
  return (
    <Section title="Child queues" description={`Records of run #${id} delivered, of those sent.`}>
      <Card className="grid grid-cols-1 gap-x-8 gap-y-3 p-4 sm:grid-cols-2 xl:grid-cols-4">
        {children.map(({ child, sent, delivered }) => (
          <div key={child} className="grid gap-1.5">
            <div className="flex justify-between gap-2">
              Child {child}
              <span className="text-muted tabular-nums">
                {formatCount(delivered)} of {formatCount(sent)}
              </span>
            </div>
            <div
              role="progressbar"
              aria-label={`Child ${child}`}
              aria-valuenow={delivered}
              aria-valuemax={sent}
              className="h-1.5 overflow-hidden rounded-full bg-line"
            >
              <div
                className="h-full bg-accent transition-[width] duration-700"
                style={{ width: `${(100 * delivered) / Math.max(sent, 1)}%` }}
              />
            </div>
          </div>
        ))}
      </Card>
    </Section>
  );
}
