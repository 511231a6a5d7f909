import { NewRestore } from '@/components/restores/restore-form';
import { RequireRole } from '@/components/shell/session';

export const metadata = { title: 'New restore' };

export default function NewRestorePage() {
  return (
    <RequireRole role="operator">
      <NewRestore />
    </RequireRole>
  );
}
