import { NewSchedule } from '@/components/schedules/schedule-form';
import { RequireRole } from '@/components/shell/session';

export const metadata = { title: 'New schedule' };

export default function NewSchedulePage() {
  return (
    <RequireRole role="operator">
      <NewSchedule />
    </RequireRole>
  );
}
