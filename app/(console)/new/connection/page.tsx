export { NewConnection as default } from '@/components/connections/connection-editor';

export const metadata = { title: 'New connection' };
