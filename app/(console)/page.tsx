export { Overview as default } from '@/components/overview/overview';

export const metadata = { title: 'Overview' };
