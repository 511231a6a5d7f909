export { RestoreList as default } from '@/components/restores/restore-list';

export const metadata = { title: 'Restores' };
