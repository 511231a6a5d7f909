export { Dashboard as default } from '@/components/dashboard/dashboard';

export const metadata = { title: 'Dashboard' };
