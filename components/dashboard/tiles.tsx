import type { ReactNode } from 'react';
import type { Output } from '@/api/client';
import { Count } from '@/components/runs/count';
import { paths } from '@/components/shell/paths';
import { Card } from '@/components/ui/card';
import { formatCount, formatMoment, plural } from '@/components/ui/format';
import { NameLinks } from '@/components/ui/name-links';
import { RelativeTime } from '@/components/ui/relative-time';

type Figures = Output<'GET /dashboard'>;

function Tile({ name, value, children }: { name: string; value: ReactNode; children: ReactNode }) {
  return (
    <div role="group" aria-label={name} className="min-w-0 p-4 tabular-nums">
      <p className="text-xs text-muted">{name}</p>
      <p className="text-xl font-semibold">{value}</p>
      <p className="mt-1 text-xs wrap-anywhere text-muted">{children}</p>
    </div>
  );
}

function Total({
  name,
  of: { sent, verified, purged, failed },
}: {
  name: string;
  of: Figures['today'];
}) {
  return (
    <Card>
      <Tile name={name} value={formatCount(sent)}>
        {formatCount(verified)} verified · {formatCount(purged)} purged ·{' '}
        <Count of={failed} alarm="bad" /> failed
      </Tile>
    </Card>
  );
}

/** These ignore the calendar. */
export function PresentTiles({ today, month, next }: Figures) {
  return (
    <div className="grid grid-cols-1 gap-4 md:grid-cols-3">
      <Total name="Records sent today" of={today} />
      <Total name="Records sent this month" of={month} />
      <Card>
        <Tile name="Next archive" value={next ? <RelativeTime at={next.at} /> : 'None'}>
          {next ? (
            <>
              <NameLinks names={[next.schedule]} href={paths.schedule} /> runs{' '}
              {plural(next.archives.length, 'archive')}, {formatMoment(next.at)}
            </>
          ) : (
            'No schedule is due to run one.'
          )}
        </Tile>
      </Card>
    </div>
  );
}

const oneDecimal = (value: number) => value.toLocaleString('en', { maximumFractionDigits: 1 });

export function DayTiles({ day, chosen }: { day: string; chosen: Figures['chosen'] }) {
  return (
    <div className="grid grid-cols-2 divide-x border-t">
      <Tile name="Sent that day" value={formatCount(chosen.sent)}>
        {day}
      </Tile>
      <Tile name="Sent per hour" value={oneDecimal(chosen.perHour)}>
        Over {oneDecimal(chosen.hours)} h{chosen.isToday && ' so far'}
      </Tile>
    </div>
  );
}
