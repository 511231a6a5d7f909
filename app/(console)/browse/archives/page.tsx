export { ArchiveBrowser as default } from '@/components/archives/archive-browser';

export const metadata = { title: 'Archived records' };
