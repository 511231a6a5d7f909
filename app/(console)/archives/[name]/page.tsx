import { ArchiveDetail } from '@/components/archives/archive-detail';
import { type NamedPage, nameOf } from '@/components/shell/paths';

export async function generateMetadata(props: NamedPage) {
  return { title: await nameOf(props) };
}

export default async function ArchivePage(props: NamedPage) {
  return <ArchiveDetail name={await nameOf(props)} />;
}
