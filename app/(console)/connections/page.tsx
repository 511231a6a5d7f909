export { ConnectionList as default } from '@/components/connections/connection-list';

export const metadata = { title: 'Connections' };
