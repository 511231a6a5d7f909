'use client';

import {
  type ColumnDef,
  createColumnHelper,
  createSortedRowModel,
  type RowData,
  rowSortingFeature,
  sortFn_alphanumeric,
  sortFn_text,
  tableFeatures,
  useTable,
} from '@tanstack/react-table';
import { ArrowDown, ArrowUp } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { cn } from './cn';

interface ColumnMeta {
  numeric?: boolean;
  /** Left out on narrow screens. */
  secondary?: boolean;
  /** Holds the row's buttons. Only screen readers get its heading. */
  actions?: boolean;
}

/** Only its type is used. */
const columnMeta: ColumnMeta = {};

const features = tableFeatures({
  rowSortingFeature,
  sortedRowModel: createSortedRowModel(),
  sortFns: { alphanumeric: sortFn_alphanumeric, text: sortFn_text },
  columnMeta,
});

/** Build columns once, outside any component: a new `cell` function loses that cell's state. */
export function columnsOf<Row extends RowData>() {
  return createColumnHelper<typeof features, Row>();
}

function cellClass({ numeric, secondary, actions }: ColumnMeta = {}) {
  return cn(
    'px-2 first:pl-3 last:pr-3 md:px-3 md:first:pl-4 md:last:pr-4',
    numeric && 'text-right tabular-nums',
    secondary && 'max-md:hidden',
    actions && 'w-px py-0 text-right last:pr-2 md:last:pr-2',
  );
}

/** A frame for a table that may be wider than the screen, which the keyboard can scroll. */
export function TableFrame({
  label,
  className,
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}) {
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className={cn('relative overflow-auto rounded-lg border', className)}
    >
      <table aria-label={label} className="w-full text-left">
        {children}
      </table>
    </div>
  );
}

/** The link that a click anywhere in its row follows. */
export function RowLink({ after, ...props }: ComponentProps<typeof Link> & { after?: ReactNode }) {
  return (
    <>
      <Link {...props} data-row-link className="mr-1 rounded-xs font-medium hover:underline" />{' '}
      {after}
    </>
  );
}

export function followRowLink({ currentTarget: row, target }: MouseEvent<HTMLElement>) {
  // Clicks in a row's menus and dialogs bubble here too, from outside the row's element.
  const onRow = target instanceof Element && row.contains(target) && !target.closest('a, button');
  if (onRow && !getSelection()?.toString())
    row.querySelector<HTMLElement>('[data-row-link]')?.click();
}

const sortNames = { asc: 'ascending', desc: 'descending' } as const;

export function DataTable<Row extends RowData>({
  label,
  columns,
  rows,
  rowId,
  sortable = true,
}: {
  label: string;
  columns: ColumnDef<typeof features, Row>[];
  rows: Row[];
  rowId: (row: Row) => string | number;
  /** Turn off for one page of a longer list, where sorting would mislead. */
  sortable?: boolean;
}) {
  const table = useTable({
    features,
    columns,
    data: rows,
    getRowId: (row) => String(rowId(row)),
    enableSorting: sortable,
  });
  return (
    <TableFrame label={label}>
      <thead className="bg-canvas text-xs whitespace-nowrap text-muted">
        <tr>
          {table.getLeafHeaders().map((header) => {
            const { column } = header;
            const sorted = column.getIsSorted();
            const heading = <table.FlexRender header={header} />;
            return (
              <th
                key={header.id}
                scope="col"
                aria-sort={sorted ? sortNames[sorted] : undefined}
                className={cn('h-9 font-medium', cellClass(column.columnDef.meta))}
              >
                {column.getCanSort() ? (
                  <button
                    type="button"
                    onClick={column.getToggleSortingHandler()}
                    className="inline-flex items-center gap-1 rounded-xs hover:text-ink"
                  >
                    {heading}
                    {sorted === 'asc' && <ArrowUp className="size-3" />}
                    {sorted === 'desc' && <ArrowDown className="size-3" />}
                  </button>
                ) : (
                  <span className={cn(column.columnDef.meta?.actions && 'sr-only')}>{heading}</span>
                )}
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody>
        {table.getRowModel().rows.map((row) => (
          <tr
            key={row.id}
            onClick={followRowLink}
            className="border-t has-data-row-link:cursor-pointer has-data-row-link:hover:bg-canvas"
          >
            {row.getAllCells().map((cell) => (
              <td key={cell.id} className={cn('h-11 py-2', cellClass(cell.column.columnDef.meta))}>
                <table.FlexRender cell={cell} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </TableFrame>
  );
}
