export { ScheduleList as default } from '@/components/schedules/schedule-list';

export const metadata = { title: 'Schedules' };
