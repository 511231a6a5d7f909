import { EditArchive } from '@/components/archives/archive-form';
import { type NamedPage, nameOf } from '@/components/shell/paths';
import { RequireRole } from '@/components/shell/session';

export const metadata = { title: 'Edit archive' };

export default async function EditArchivePage(props: NamedPage) {
  return (
    <RequireRole role="operator">
      <EditArchive name={await nameOf(props)} />
    </RequireRole>
  );
}
