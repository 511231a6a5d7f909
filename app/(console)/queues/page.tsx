export { QueueList as default } from '@/components/queues/queue-list';

export const metadata = { title: 'Queues' };
