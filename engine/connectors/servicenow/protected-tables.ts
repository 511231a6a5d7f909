import type { Table } from '@/engine/data/table';

export const JOURNAL_TABLE = 'sys_journal_field';
export const AUDIT_TABLE = 'sys_audit';
export const ATTACHMENT_TABLE = 'sys_attachment';
export const RELATED_TABLES = [JOURNAL_TABLE, AUDIT_TABLE, ATTACHMENT_TABLE];

/** Accounts, roles, credentials, scripts, jobs, mail and commands to MID servers. */
const PLATFORM_TABLE =
  /^(sys(?!approval_)|oauth_|ecc_|wf_|ldap_|saml|sso_|jwt_|user_|v_)|credential/i;
const SCRIPT_TYPE = /(^|_)script(_|$)|^condition_string$/;

/** Whether a row could grant access or run code. The kit applies the same rule on its own side. */
export function isProtected({ name, ancestors, columns }: Table): boolean {
  if (RELATED_TABLES.includes(name)) return false;
  return (
    [name, ...ancestors].some((table) => PLATFORM_TABLE.test(table)) ||
    columns.some(({ native }) => SCRIPT_TYPE.test(native?.type ?? ''))
  );
}
