'use client';

import { Check, ChevronDown } from 'lucide-react';
import { Select as Radix } from 'radix-ui';
import type { ComponentProps } from 'react';
import { cn } from './cn';
import { useFieldAttributes } from './field';

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
  /** A quieter second text, such as a table's name beside its label. */
  hint?: string;
  disabled?: boolean;
}

/** The props of a button that stands for a value. */
export type ValueButtonProps<Value, Next = Value> = Omit<
  ComponentProps<'button'>,
  'value' | 'onChange' | 'defaultValue' | 'children'
> & { value: Value | undefined; onChange: (value: Next) => void };

export function Select<Value extends string>({
  value,
  onChange,
  options,
  placeholder = 'Choose…',
  className,
  disabled,
  ...props
}: ValueButtonProps<Value> & { options: readonly Option<Value>[]; placeholder?: string }) {
  return (
    <Radix.Root
      value={value ?? ''}
      // Inside a form, Radix reports an empty value when the options change.
      onValueChange={(next) => next && onChange(next as Value)}
      disabled={disabled}
    >
      <Radix.Trigger
        {...useFieldAttributes()}
        {...props}
        className={cn(
          'control flex h-8 items-center justify-between gap-2 text-left data-placeholder:text-muted',
          className,
        )}
      >
        <span className="truncate">
          <Radix.Value placeholder={placeholder} />
        </span>
        <ChevronDown className="size-3.5 shrink-0 text-muted" />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          position="popper"
          sideOffset={4}
          collisionPadding={8}
          className="floating max-h-[min(22rem,var(--radix-select-content-available-height))] max-w-[calc(100vw-1rem)] min-w-(--radix-select-trigger-width)"
        >
          <Radix.Viewport className="p-1">
            {options.map((option) => (
              <Radix.Item
                key={option.value}
                value={option.value}
                disabled={option.disabled}
                className="menu-item data-disabled:opacity-50"
              >
                <Radix.ItemText>{option.label}</Radix.ItemText>
                {option.hint && <span className="text-xs text-muted">{option.hint}</span>}
                <Radix.ItemIndicator className="ml-auto">
                  <Check className="size-3.5" />
                </Radix.ItemIndicator>
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
