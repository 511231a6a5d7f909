export { Users as default } from '@/components/settings/users';

export const metadata = { title: 'Users' };
