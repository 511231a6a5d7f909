import { formatCount } from '@/components/ui/format';

const alarms = { warn: 'text-warn', bad: 'text-bad' };

/** A zero stays quiet, so that the eye finds what happened. */
export function Count({ of, alarm }: { of: number; alarm?: keyof typeof alarms }) {
  return (
    <span className={of === 0 ? 'text-muted' : alarm && alarms[alarm]}>{formatCount(of)}</span>
  );
}
