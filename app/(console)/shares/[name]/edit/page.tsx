import { EditShare } from '@/components/shares/share-form';
import { type NamedPage, nameOf } from '@/components/shell/paths';
import { RequireRole } from '@/components/shell/session';

export const metadata = { title: 'Edit share' };

export default async function EditSharePage(props: NamedPage) {
  return (
    <RequireRole role="operator">
      <EditShare name={await nameOf(props)} />
    </RequireRole>
  );
}
