import type { z } from 'zod';
import type { Output } from '@/api/client';
import type { Ends } from '@/components/shares/likely-ends';
import { switches } from '@/components/shares/option-words';
import { shareValuesSchema } from '@/components/shares/share-values';
import { localTimeZone } from '@/components/ui/time-zone';
import { type ArchiveForm, archiveFormSchema } from '@/engine/config/archive';

export type ArchiveView = Output<'GET /archives/:name'>;

/** Its table is a list of one, as in a share's form, so that the two forms can share fields. */
export const archiveValuesSchema = archiveFormSchema
  .omit({ table: true })
  .extend(shareValuesSchema.pick({ tables: true, target: true }).shape);

export type ArchiveValues = z.input<typeof archiveValuesSchema>;

/** A purge is a decision about one table, so it never carries over to another. */
export const resets = {
  table: { key: [], updatedColumn: '', dependants: [], purge: false },
  source: { acceptHiddenRows: false },
} satisfies Record<string, Partial<ArchiveValues>>;

export function blankValues(ends: Ends): ArchiveValues {
  return {
    ...resets.table,
    ...resets.source,
    ...ends,
    name: '',
    tables: [],
    condition: '',
    timeZone: localTimeZone(),
    attachments: true,
    journals: true,
    audit: true,
    updatesSinceLastRun: false,
    confirm: false,
    allowMerge: false,
  };
}

export function valuesOf({ config: { table, ...config }, target }: ArchiveView): ArchiveValues {
  return { updatedColumn: '', ...config, tables: [table], target };
}

export function archiveOf({
  tables: [table = ''],
  target,
  ...options
}: z.output<typeof archiveValuesSchema>): ArchiveForm {
  return { ...options, table, target: options.queue ? undefined : target };
}

export function readsOnlyUpdates({
  updatesSinceLastRun,
  purge,
  dependants = [],
}: Partial<ArchiveValues>) {
  return updatesSinceLastRun && !purge && dependants.length === 0;
}

export const relatedOptions = ['journals', 'audit', 'attachments'] as const;

/** The related data that an archive or a restore takes, in words. */
export function relatedInWords(config: Record<(typeof relatedOptions)[number], boolean>): string {
  const taken = relatedOptions.filter((name) => config[name]);
  return taken.map((name) => switches[name].label).join(' · ') || 'None';
}
