import { ShareComparePage } from '@/components/compare/compare-pages';
import { type NamedPage, nameOf } from '@/components/shell/paths';

export async function generateMetadata(props: NamedPage) {
  return { title: `Compare ${await nameOf(props)}` };
}

export default async function Page(props: NamedPage) {
  return <ShareComparePage name={await nameOf(props)} />;
}
