import { notFound } from 'next/navigation';
import { ComparisonPage } from '@/components/compare/compare-pages';

export const metadata = { title: 'Compare' };

export default async function Page({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  if (!/^[1-9]\d{0,8}$/.test(id)) notFound();
  return <ComparisonPage id={Number(id)} />;
}
