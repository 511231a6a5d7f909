import { attachmentsOf } from '@/engine/archive/content';
import { type Bundle, cellOf, keyOf, type Member } from '@/engine/data/bundle';
import type { Cell } from '@/engine/data/batch';
import type { Column } from '@/engine/data/table';
import type { Attachment } from '@/engine/pipeline/attachments';
import { differingFields, type FieldDifference } from './fields';

/** What an archived row holds in each column. It has nothing in one that it was archived without. */
export function cellsIn(archived: Member, columns: Column[]): Cell[] {
  return columns.map(({ name }) => cellOf(archived, name) ?? null);
}

/** A related row is named by its table and key, as in `line[7, 1].price`. */
export function differingBundles(current: Bundle, archived: Bundle): FieldDifference[] {
  const byName = ({ related }: Bundle) => new Map(related.map((row) => [nameOf(row), row]));
  const [inSource, inArchive] = [byName(current), byName(archived)];
  const related = [...new Set([...inSource.keys(), ...inArchive.keys()])].flatMap((name) => {
    const [row, held] = [inSource.get(name), inArchive.get(name)];
    if (!row || !held) {
      return { field: name, source: row ? 'a row' : null, target: held ? 'a row' : null };
    }
    return differingRows(row, held).map((found) => ({ ...found, field: `${name}.${found.field}` }));
  });
  return [...differingRows(current.record, archived.record), ...related];
}

export function nameOf(member: Member): string {
  const { name, role, columns, key } = member.shape;
  const row = `${name}[${keyOf(member).join(', ')}]`;
  // A row is held once for each reference that it would lose.
  const references = columns.filter((column) => !key.includes(column.name));
  return role === 'cleared' ? `${row} by ${references.map((c) => c.name).join(', ')}` : row;
}

function differingRows({ shape: { columns }, cells }: Member, archived: Member) {
  return differingFields(columns, cells, cellsIn(archived, columns));
}

/** The bundle's attachments that are among those whose bytes the archive lacks. */
export function lostContent(archived: Bundle, lacking: Attachment[]): FieldDifference[] {
  return attachmentsOf(archived)
    .filter(({ id }) => lacking.some((other) => other.id === id))
    .map(({ id }) => ({ field: `sys_attachment[${id}]`, source: 'its content', target: null }));
}
