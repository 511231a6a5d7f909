import { refusal } from '@/engine/config/problems';
import type { Timing } from '@/engine/config/schedule';
import { nextTimes } from './calendar';
import { cronFault } from './cron';

/** The next five times of a timetable that may not be saved yet. */
export function previewTimes(timing: Timing, now: Date): Date[] {
  const message = timing.when.repeat === 'cron' && cronFault(timing.when.expression);
  if (message) throw refusal([{ path: ['when', 'expression'], message }]);
  return nextTimes(timing, now);
}
