import { ShareDetail } from '@/components/shares/share-detail';
import { type NamedPage, nameOf } from '@/components/shell/paths';

export async function generateMetadata(props: NamedPage) {
  return { title: await nameOf(props) };
}

export default async function SharePage(props: NamedPage) {
  return <ShareDetail name={await nameOf(props)} />;
}
