export { ArchiveList as default } from '@/components/archives/archive-list';

export const metadata = { title: 'Archives' };
