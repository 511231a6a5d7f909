import type { Option } from '@/components/ui/select';
import type { ShareConfig } from '@/engine/config/share';

// What the form and the share's page call each option.

export const switches = {
  displayValues: {
    label: 'Display values',
    hint: 'Adds a dv_ column with the label of each choice and reference, such as dv_assigned_to.',
  },
  attachments: { label: 'Attachments', hint: "Each record's files, checked against their hashes." },
  journals: { label: 'Comments and work notes', hint: 'Its entries in sys_journal_field.' },
  audit: { label: 'Audit history', hint: 'Its field changes in sys_audit.' },
  updatesSinceLastRun: {
    label: 'Only updates since the last run',
    hint: 'After one completed run, later runs read only what has changed.',
  },
  insertOnly: {
    label: 'Insert only',
    hint: 'Rows that the target already has are left as they are.',
  },
  acceptHiddenRows: {
    label: 'Accept hidden rows',
    hint: 'A run counts as Completed even if the instance hides some matching rows from its account.',
  },
  allowMerge: {
    label: 'Allow merging',
    hint: 'May write to a table that holds rows from elsewhere. Rows with the same key overwrite each other. Only an admin can save this.',
  },
  acceptLosses: {
    label: 'Accept what the target cannot keep',
    hint: 'Without the instance kit, a ServiceNow target sets system fields itself and runs its business rules.',
  },
} satisfies Partial<Record<keyof ShareConfig, { label: string; hint: string }>>;

export type SwitchName = keyof typeof switches;

export const volatileNote =
  'A record can come to match this condition without being updated, so each run still reads every match.';

export const childSetUps: Option<ShareConfig['childTables']>[] = [
  {
    value: 'table-only',
    label: 'Table only',
    hint: "Every record goes to one table, with this table's columns. Child tables' own columns are left out.",
  },
  {
    value: 'table-and-children',
    label: 'Table and children',
    hint: 'Every record goes to this table, and again to each child table that it belongs to, with all its columns.',
  },
  {
    value: 'last-descendant',
    label: 'Last descendant',
    hint: 'Every record goes only to the table of its own class, with all its columns.',
  },
];
