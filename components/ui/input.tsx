'use client';

import type { ComponentProps } from 'react';
import { cn } from './cn';
import { useFieldAttributes } from './field';

export function Input({ className, value, ...props }: ComponentProps<'input'>) {
  return (
    <input
      autoComplete="off"
      spellCheck={false}
      {...useFieldAttributes()}
      {...props}
      value={value ?? ''}
      className={cn('control h-8', className)}
    />
  );
}

export function Textarea({ className, value, ...props }: ComponentProps<'textarea'>) {
  return (
    <textarea
      rows={3}
      spellCheck={false}
      {...useFieldAttributes()}
      {...props}
      value={value ?? ''}
      className={cn('control py-1.5', className)}
    />
  );
}

/** Reports a number, or `null` when empty: react-hook-form reads `undefined` as "the default". */
export function NumberInput({
  value,
  onChange,
  ...props
}: Omit<ComponentProps<'input'>, 'value' | 'onChange'> & {
  value: number | null | undefined;
  onChange: (value: number | null) => void;
}) {
  return (
    <Input
      type="number"
      {...props}
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value === '' ? null : target.valueAsNumber)}
    />
  );
}
