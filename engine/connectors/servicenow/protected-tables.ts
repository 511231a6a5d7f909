import type { Table } from '@/engine/data/table';

export const JOURNAL_TABLE = 'sys_journal_field';
export const AUDIT_TABLE = 'sys_audit';
export const ATTACHMENT_TABLE = 'sys_attachment';
export const RELATED_TABLES = [JOURNAL_TABLE, AUDIT_TABLE, ATTACHMENT_TABLE];

/** Accounts, roles, credentials, scripts, jobs, mail and commands to MID servers. */
const PLATFORM_TABLE =
  /^(sys_|sysauto|sysevent|sysrule|syslog|oauth_|ecc_|wf_|ldap_|sso_|saml2_)|credential/i;

/** Whether a row in this table, or in one that it extends, could grant access or run code. */
export function isProtected({ name, ancestors }: Pick<Table, 'name' | 'ancestors'>): boolean {
  if (RELATED_TABLES.includes(name)) return false;
  return [name, ...ancestors].some((table) => PLATFORM_TABLE.test(table));
}
