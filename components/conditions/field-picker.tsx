'use client';

import { ChevronRight } from 'lucide-react';
import { Combobox } from '@/components/ui/combobox';
import type { Column } from '@/engine/data/table';
import { limits } from '@/engine/query/parse';
import { columnOptions, useTable } from './use-schema';

const itself = { value: '.', label: 'Its id', hint: 'the reference itself' };

interface FieldPickerProps {
  connection: string;
  table: string;
  /** A column of `table`, or a dot-walk from it. */
  value: string;
  onChange: (field: string, column: Column) => void;
  /** The references followed to get here. */
  via?: Column[];
}

/** Picks a field. A reference opens a further picker, for the fields of the record it points to. */
export function FieldPicker({ connection, table, value, onChange, via = [] }: FieldPickerProps) {
  const described = useTable(connection, table);
  const columns = described.data?.columns.filter(({ displayOf }) => !displayOf) ?? [];
  const named = (name: string) => columns.find((column) => column.name === name);
  const [first = '', ...rest] = named(value) ? [value] : value.split('.');
  const column = named(first);
  const parent = via.at(-1);

  const pick = (name: string) => {
    const picked = named(name);
    const path = picked ? [...via, picked] : via;
    const last = path.at(-1);
    if (last) onChange(path.map((step) => step.name).join('.'), last);
  };
  return (
    <>
      {parent && <ChevronRight className="-mx-1 size-3.5 shrink-0 text-muted" />}
      <Combobox
        aria-label={parent ? `Field of ${parent.label}` : 'Field'}
        placeholder="Choose a field"
        className="w-auto flex-1 basis-36 [&>span+span]:hidden"
        loading={described.isPending}
        options={[...(parent ? [itself] : []), ...columnOptions(columns)]}
        value={first || (parent && itself.value)}
        onChange={pick}
      />
      {column?.reference && via.length < limits.hops && (
        <FieldPicker
          connection={connection}
          table={column.reference.table}
          value={rest.join('.')}
          onChange={onChange}
          via={[...via, column]}
        />
      )}
    </>
  );
}
