import { ShareList } from '@/components/shares/share-list';

export const metadata = { title: 'Shares' };

export default function SharesPage() {
  return <ShareList />;
}
