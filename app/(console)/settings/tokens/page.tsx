export { Tokens as default } from '@/components/settings/tokens';

export const metadata = { title: 'API tokens' };
