import { ConnectionDetail } from '@/components/connections/connection-detail';
import { type NamedPage, nameOf } from '@/components/shell/paths';

export async function generateMetadata(page: NamedPage) {
  return { title: await nameOf(page) };
}

export default async function ConnectionPage(page: NamedPage) {
  return <ConnectionDetail name={await nameOf(page)} />;
}
