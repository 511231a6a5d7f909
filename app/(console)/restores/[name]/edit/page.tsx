import { EditRestore } from '@/components/restores/restore-form';
import { type NamedPage, nameOf } from '@/components/shell/paths';
import { RequireRole } from '@/components/shell/session';

export const metadata = { title: 'Edit restore' };

export default async function EditRestorePage(props: NamedPage) {
  return (
    <RequireRole role="operator">
      <EditRestore name={await nameOf(props)} />
    </RequireRole>
  );
}
