export { SubscribeList as default } from '@/components/subscribes/subscribe-list';

export const metadata = { title: 'Subscribes' };
