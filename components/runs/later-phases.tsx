import type { ComponentProps } from 'react';
import { Card, Section } from '@/components/ui/card';
import { Figures } from '@/components/ui/figures';
import { Count } from './count';
import type { Run } from './progress';

function Phase({
  figures,
  ...section
}: Pick<ComponentProps<typeof Figures>, 'figures'> & { title: string; description: string }) {
  return (
    <Section {...section}>
      <Card className="overflow-hidden">
        <Figures figures={figures} className="grid-cols-3" />
      </Card>
    </Section>
  );
}

/** What an archive's run does once it has copied its records. */
export function LaterPhases({ run: { confirmation, purge, source } }: { run: Run }) {
  return (
    <div className="grid grid-cols-1 gap-6 empty:hidden xl:auto-cols-fr xl:grid-flow-col">
      {confirmation && (
        <Phase
          title="Confirmation"
          description="A second read of the source, held against the archive."
          figures={[
            ['Compared', <Count of={confirmation.compared} />],
            ['Sent again', <Count of={confirmation.sentAgain} />],
            ['Failed', <Count of={confirmation.failed} alarm="bad" />],
          ]}
        />
      )}
      {purge && (
        <Phase
          title="Purge"
          description={`From ${source}. A record that has changed, or is gone, counts as left.`}
          figures={[
            ['Deleted', <Count of={purge.deleted} />],
            ['Left', <Count of={purge.kept} alarm="warn" />],
            ['Failed', <Count of={purge.failed} alarm="bad" />],
          ]}
        />
      )}
    </div>
  );
}
