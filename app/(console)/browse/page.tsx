export { Browser as default } from '@/components/browse/browser';

export const metadata = { title: 'Browse' };
