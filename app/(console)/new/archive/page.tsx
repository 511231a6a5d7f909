import { NewArchive } from '@/components/archives/archive-form';
import { RequireRole } from '@/components/shell/session';

export const metadata = { title: 'New archive' };

export default function NewArchivePage() {
  return (
    <RequireRole role="operator">
      <NewArchive />
    </RequireRole>
  );
}
