export { AuditLog as default } from '@/components/settings/audit-log';

export const metadata = { title: 'Audit log' };
