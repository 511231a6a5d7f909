import { createHash } from 'node:crypto';
import type { Batch } from '@/engine/data/batch';
import type { Member, Role, Shape } from '@/engine/data/bundle';
import type { Column, Table } from '@/engine/data/table';

export function shapeOf(table: Table, role: Role, columns: Column[]): Shape {
  const { name, bareName, ancestors, key } = table;
  const held = new Set(columns.map((column) => column.name));
  const others = table.columns.map((column) => column.name).filter((name) => !held.has(name));
  const missing = role === 'cleared' ? [] : others;
  const shape = { role, name, bareName, ancestors, key, columns, missing };
  return { id: shapeId(shape), ...shape };
}

/** Labels are left out, so that renaming one does not make every record look changed. */
export function shapeId({
  name,
  bareName,
  role,
  key,
  columns,
  missing,
}: Omit<Shape, 'id'>): string {
  const types = columns.map((column) => [column.name, column.type, column.native?.type]);
  const identity = JSON.stringify([name, bareName, role, key, types, missing]);
  return createHash('sha256').update(identity).digest('hex').slice(0, 12);
}

/** A member has no absent cells: a row that lacks some gets a shape without those columns. */
export function membersOf(table: Table, role: Role, depth: number, batch: Batch): Member[] {
  const whole = shapeOf(table, role, batch.columns);
  const partial = new Map<string, Shape>();
  return batch.rows.map((row) => {
    if (!row.includes(undefined)) return { shape: whole, depth, cells: row as Member['cells'] };
    const pattern = row.map((cell) => Number(cell !== undefined)).join('');
    const shape =
      partial.get(pattern) ??
      shapeOf(
        table,
        role,
        batch.columns.filter((_, index) => row[index] !== undefined),
      );
    partial.set(pattern, shape);
    return { shape, depth, cells: row.filter((cell) => cell !== undefined) };
  });
}
