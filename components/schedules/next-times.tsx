import type { Moment } from '@/components/ui/format';
import { RelativeTime } from '@/components/ui/relative-time';
import { formatInZone } from './schedule-words';

export function NextTimes({ times, timeZone }: { times: Moment[]; timeZone: string }) {
  if (times.length === 0) return <p className="text-muted">None. It runs only when asked to.</p>;
  return (
    <ol aria-label="Next times" className="grid gap-1.5 tabular-nums">
      {times.map((time) => (
        <li key={String(time)} className="flex flex-wrap justify-between gap-x-4">
          {formatInZone(time, timeZone)}
          <span className="text-muted">
            <RelativeTime at={time} />
          </span>
        </li>
      ))}
    </ol>
  );
}
