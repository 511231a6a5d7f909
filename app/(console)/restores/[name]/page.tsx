import { RestoreDetail } from '@/components/restores/restore-detail';
import { type NamedPage, nameOf } from '@/components/shell/paths';

export async function generateMetadata(props: NamedPage) {
  return { title: await nameOf(props) };
}

export default async function RestorePage(props: NamedPage) {
  return <RestoreDetail name={await nameOf(props)} />;
}
