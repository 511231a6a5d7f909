'use client';

import { Maximize2 } from 'lucide-react';
import { useState } from 'react';
import type { Cell } from '@/engine/data/batch';
import type { Column } from '@/engine/data/table';
import { cn } from './cn';
import { followRowLink, TableFrame } from './data-table';
import { Dialog } from './dialog';
import { Input } from './input';

type GridColumn = Pick<Column, 'name' | 'label' | 'type'>;

/** A field that the source did not return has no entry. */
type GridRow = Record<string, Cell>;

const numericTypes: Column['type'][] = ['integer', 'decimal', 'float', 'duration'];

export function CellValue({ row, name }: { row: GridRow; name: string }) {
  const value = Object.hasOwn(row, name) ? row[name] : undefined;
  if (value) return value;
  const [word, meaning] =
    value === undefined
      ? ['absent', 'The source did not return this field']
      : value === null
        ? ['null', 'No value']
        : ['empty', 'Text with no characters'];
  return (
    <span title={meaning} className="rounded-sm bg-subtle px-1 font-sans text-muted italic">
      {word}
    </span>
  );
}

export function RecordFields({ columns, row }: { columns: GridColumn[]; row: GridRow }) {
  const [search, setSearch] = useState('');
  const shown = columns.filter(({ name, label }) =>
    `${name} ${label}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  return (
    <>
      <Input
        aria-label="Find a field"
        placeholder="Find a field"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <dl className="mt-2 divide-y">
        {shown.map(({ name, label, type }) => (
          <div key={name} className="grid grid-cols-[2fr_3fr] gap-4 py-2 wrap-anywhere">
            <dt>
              {label}
              <span className="block text-xs text-muted">
                {label === name ? type : `${name} · ${type}`}
              </span>
            </dt>
            <dd className="font-mono text-xs leading-5 whitespace-pre-wrap">
              <CellValue row={row} name={name} />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

/** Records exactly as they are stored. Each opens in a drawer that shows its values whole. */
export function RowsGrid({
  label,
  columns,
  rows,
  className,
  onOpen,
}: {
  label: string;
  columns: GridColumn[];
  rows: GridRow[];
  className?: string;
  /** In place of the drawer. */
  onOpen?: (row: GridRow) => void;
}) {
  const [opened, setOpened] = useState<GridRow>();
  const align = (column: GridColumn) => numericTypes.includes(column.type) && 'text-right';
  return (
    <>
      <TableFrame label={label} className={cn('max-h-[68dvh] text-xs', className)}>
        <thead className="sticky top-0 bg-canvas whitespace-nowrap shadow-[0_1px_var(--line)]">
          <tr>
            <th scope="col" className="w-8">
              <span className="sr-only">Open</span>
            </th>
            {columns.map((column) => (
              <th
                key={column.name}
                scope="col"
                title={`${column.label} (${column.type})`}
                className={cn('h-9 px-3 font-medium text-muted', align(column))}
              >
                {column.name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="font-mono">
          {rows.map((row, index) => (
            <tr
              key={index}
              onClick={followRowLink}
              className="cursor-pointer border-t hover:bg-canvas"
            >
              <td className="pl-1.5">
                <button
                  type="button"
                  data-row-link
                  aria-label={`Open record ${index + 1}`}
                  onClick={() => (onOpen ?? setOpened)(row)}
                  className="grid size-6 place-items-center rounded-sm text-muted hover:text-ink"
                >
                  <Maximize2 className="size-3" />
                </button>
              </td>
              {columns.map((column) => (
                <td key={column.name} className={cn('h-8 max-w-80 truncate px-3', align(column))}>
                  <CellValue row={row} name={column.name} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </TableFrame>
      {opened && (
        <Dialog title="Record" placement="right" onClose={() => setOpened(undefined)}>
          <RecordFields columns={columns} row={opened} />
        </Dialog>
      )}
    </>
  );
}
