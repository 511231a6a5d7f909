'use client';

import { Check } from 'lucide-react';
import { Checkbox as RadixCheckbox, RadioGroup, Switch as RadixSwitch } from 'radix-ui';
import { useId } from 'react';
import { cn } from './cn';
import { useFieldAttributes } from './field';
import type { Option, ValueButtonProps } from './select';

export function Switch({ value, onChange, ...props }: ValueButtonProps<boolean>) {
  return (
    <RadixSwitch.Root
      {...useFieldAttributes()}
      {...props}
      checked={value ?? false}
      onCheckedChange={onChange}
      className="h-4.5 w-8 shrink-0 rounded-full bg-line-strong p-0.5 transition-colors disabled:opacity-50 data-[state=checked]:bg-accent"
    >
      <RadixSwitch.Thumb className="block size-3.5 rounded-full bg-white shadow-sm transition-transform data-[state=checked]:translate-x-3.5" />
    </RadixSwitch.Root>
  );
}

export function Checkbox({ value, onChange, ...props }: ValueButtonProps<boolean>) {
  return (
    <RadixCheckbox.Root
      {...useFieldAttributes()}
      {...props}
      checked={value ?? false}
      onCheckedChange={(checked) => onChange(checked === true)}
      className="grid size-4 shrink-0 place-items-center rounded-sm border border-line-strong bg-surface text-white disabled:opacity-50 data-[state=checked]:border-accent data-[state=checked]:bg-accent"
    >
      <RadixCheckbox.Indicator>
        <Check className="size-3" strokeWidth={3} />
      </RadixCheckbox.Indicator>
    </RadixCheckbox.Root>
  );
}

/** A choice among a few options that each need a sentence, given as the option's `hint`. */
export function RadioCards<Value extends string>({
  value,
  onChange,
  options,
  disabled,
  className,
}: {
  value: Value | undefined;
  onChange: (value: Value) => void;
  options: readonly Option<Value>[];
  disabled?: boolean;
  className?: string;
}) {
  const id = useId();
  return (
    <RadioGroup.Root
      {...useFieldAttributes()}
      value={value ?? ''}
      onValueChange={(next) => onChange(next as Value)}
      disabled={disabled}
      className={cn('grid gap-2', className)}
    >
      {options.map((option, index) => (
        <RadioGroup.Item
          key={option.value}
          value={option.value}
          disabled={option.disabled}
          aria-label={option.label}
          aria-describedby={`${id}-${index}`}
          className="group grid grid-cols-[auto_1fr] content-start items-center gap-x-2.5 rounded-lg border border-line-strong p-3 text-left disabled:opacity-60 data-[state=checked]:border-accent data-[state=checked]:bg-accent-soft"
        >
          <span className="size-3.5 rounded-full border border-line-strong bg-surface group-data-[state=checked]:border-4 group-data-[state=checked]:border-accent group-data-[state=checked]:bg-white" />
          <span className="font-medium">{option.label}</span>
          <span id={`${id}-${index}`} className="col-start-2 text-xs text-muted">
            {option.hint}
          </span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
