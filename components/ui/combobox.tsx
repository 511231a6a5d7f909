'use client';

import { Command } from 'cmdk';
import { Check, ChevronsUpDown, Search, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ComponentProps, useMemo, useState } from 'react';
import { cn } from './cn';
import { useFieldAttributes } from './field';
import { formatCount } from './format';
import { searchOptions } from './search-options';
import type { Option, ValueButtonProps } from './select';

/** An instance has thousands of tables. All are searched, but only the best matches are drawn. */
const mostShown = 100;

interface Choices {
  options: readonly Option[];
  placeholder?: string;
  loading?: boolean;
}

interface ListProps extends Choices {
  chosen: readonly string[];
  onPick: (value: string) => void;
}

function OptionList({ options, loading, chosen, onPick }: ListProps) {
  const [search, setSearch] = useState('');
  const matches = useMemo(() => searchOptions(options, search), [options, search]);
  return (
    <Command shouldFilter={false} label="Search" className="flex min-h-0 flex-col">
      <div className="flex items-center gap-2 border-b px-3">
        <Search className="size-3.5 shrink-0 text-muted" />
        <Command.Input
          value={search}
          onValueChange={setSearch}
          placeholder="Search…"
          className="h-9 w-full outline-none placeholder:text-muted"
        />
      </div>
      <Command.List label="Options" className="max-h-72 scroll-py-1 overflow-y-auto p-1">
        {matches.slice(0, mostShown).map(({ value, label, hint, disabled }) => (
          <Command.Item
            key={value}
            value={value}
            disabled={disabled}
            aria-checked={chosen.includes(value)}
            onSelect={() => onPick(value)}
            className="menu-item data-[disabled=true]:opacity-50"
          >
            <span className="truncate">{label}</span>
            {hint && <span className="shrink-3 truncate text-xs text-muted">{hint}</span>}
            {chosen.includes(value) && <Check className="ml-auto text-accent-ink" />}
          </Command.Item>
        ))}
      </Command.List>
      <p role="status" className="px-3 pb-2 text-xs text-muted empty:hidden">
        {matches.length === 0 && (loading ? 'Loading…' : 'Nothing matches.')}
        {matches.length > mostShown &&
          `${formatCount(matches.length - mostShown)} more. Type to narrow the list.`}
      </p>
    </Command>
  );
}

function Picker({
  options,
  loading,
  chosen,
  onPick,
  placeholder = 'Choose…',
  staysOpen,
  className,
  children,
  ...props
}: ListProps & ComponentProps<'button'> & { staysOpen?: boolean }) {
  const [open, setOpen] = useState(false);
  const pick = (value: string) => {
    onPick(value);
    if (!staysOpen) setOpen(false);
  };
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger
        role="combobox"
        {...useFieldAttributes()}
        {...props}
        className={cn('control flex h-8 items-center gap-2 text-left', className)}
      >
        {children || <span className="truncate text-muted">{placeholder}</span>}
        <ChevronsUpDown className="ml-auto size-3.5 shrink-0 text-muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Options"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="floating flex max-h-(--radix-popover-content-available-height) w-(--radix-popover-trigger-width) min-w-72 flex-col"
        >
          <OptionList options={options} loading={loading} chosen={chosen} onPick={pick} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

export function Combobox({ value, onChange, ...props }: ValueButtonProps<string> & Choices) {
  const option = props.options.find((candidate) => candidate.value === value);
  return (
    <Picker {...props} chosen={value ? [value] : []} onPick={onChange}>
      {value && (
        <>
          <span className="truncate">{option?.label ?? value}</span>
          {option?.hint && (
            <span className="shrink-3 truncate text-xs text-muted">{option.hint}</span>
          )}
        </>
      )}
    </Picker>
  );
}

export function MultiCombobox({
  value: chosen = [],
  onChange,
  ...props
}: ValueButtonProps<readonly string[], string[]> & Choices) {
  const labels = useMemo(
    () => new Map(props.options.map((option) => [option.value, option.label])),
    [props.options],
  );
  const toggle = (value: string) =>
    onChange(chosen.includes(value) ? chosen.filter((kept) => kept !== value) : [...chosen, value]);
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <Picker {...props} staysOpen chosen={chosen} onPick={toggle}>
        {chosen.length > 0 && `${formatCount(chosen.length)} chosen`}
      </Picker>
      {chosen.length > 0 && (
        <ul className="flex flex-wrap gap-1">
          {chosen.map((value) => (
            <li
              key={value}
              title={value}
              className="flex max-w-full items-center rounded-md bg-subtle pl-2 text-xs"
            >
              <span className="truncate">{labels.get(value) ?? value}</span>
              <button
                type="button"
                aria-label={`Remove ${labels.get(value) ?? value}`}
                disabled={props.disabled}
                onClick={() => toggle(value)}
                className="grid size-6 shrink-0 place-items-center rounded-md text-muted hover:text-ink"
              >
                <X className="size-3" />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
