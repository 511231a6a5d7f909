import { formatCount } from '@/components/ui/format';

const alarms = { warn: 'font-medium text-warn', bad: 'font-medium text-bad' };

/** A zero stays quiet, so that the eye finds what happened. */
export function Count({ of, alarm }: { of: number; alarm?: keyof typeof alarms }) {
  return (
    <span className={of === 0 ? 'text-muted' : alarm && alarms[alarm]}>{formatCount(of)}</span>
  );
}
