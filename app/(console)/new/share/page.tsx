import { NewShare } from '@/components/shares/share-form';
import { RequireRole } from '@/components/shell/session';

export const metadata = { title: 'New share' };

export default function NewSharePage() {
  return (
    <RequireRole role="operator">
      <NewShare />
    </RequireRole>
  );
}
