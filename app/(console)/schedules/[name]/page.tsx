import { ScheduleDetail } from '@/components/schedules/schedule-detail';
import { type NamedPage, nameOf } from '@/components/shell/paths';

export async function generateMetadata(props: NamedPage) {
  return { title: await nameOf(props) };
}

export default async function SchedulePage(props: NamedPage) {
  return <ScheduleDetail name={await nameOf(props)} />;
}
