export { Configuration as default } from '@/components/settings/configuration';

export const metadata = { title: 'Configuration' };
