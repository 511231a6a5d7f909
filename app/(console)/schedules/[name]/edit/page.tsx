import { EditSchedule } from '@/components/schedules/schedule-form';
import { type NamedPage, nameOf } from '@/components/shell/paths';
import { RequireRole } from '@/components/shell/session';

export const metadata = { title: 'Edit schedule' };

export default async function EditSchedulePage(props: NamedPage) {
  return (
    <RequireRole role="operator">
      <EditSchedule name={await nameOf(props)} />
    </RequireRole>
  );
}
