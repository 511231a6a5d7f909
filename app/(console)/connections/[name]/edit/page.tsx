import { EditConnection } from '@/components/connections/connection-editor';
import { type NamedPage, nameOf } from '@/components/shell/paths';

export const metadata = { title: 'Edit connection' };

export default async function EditConnectionPage(page: NamedPage) {
  return <EditConnection name={await nameOf(page)} />;
}
