import type { Instance } from './instance';
import type { Field } from './schema';
import type { Row } from './table';

/** The rows that deleting `target` concerns. A `document_id` counts only if it has a cascade rule. */
export function referrersOf(instance: Instance, target: Row): { row: Row; field: Field }[] {
  const classes = target.table.lineage.map(({ name }) => name);
  const concerns = ({ type, reference = '', cascade }: Field) =>
    cascade !== 'none' &&
    (type === 'reference' ? classes.includes(reference) : type === 'document_id' && cascade);

  return [...instance.tables.values()].flatMap((table) =>
    [...table.fields.values()]
      .filter((field) => concerns(field) && !table.parent?.fields.has(field.name))
      .flatMap((field) => {
        const key = target.get(field.referenceKey ?? 'sys_id');
        const rows = key ? table.lookUp(field.name, key) : [];
        return rows.filter((row) => row !== target).map((row) => ({ row, field }));
      }),
  );
}
