'use client';

import type { ComponentProps, ReactNode } from 'react';
import type { Control, FieldPath, FieldValues } from 'react-hook-form';
import { FormField } from './field';
import { Input } from './input';

/** The commonest field: a labelled text box. */
export function TextField<Values extends FieldValues, Output>({
  control,
  name,
  label,
  hint,
  optional,
  ...input
}: Pick<ComponentProps<'input'>, 'type' | 'placeholder' | 'autoComplete' | 'autoFocus'> & {
  control: Control<Values, unknown, Output>;
  name: FieldPath<Values>;
  label: string;
  hint?: ReactNode;
  optional?: boolean;
}) {
  return (
    <FormField control={control} name={name} label={label} hint={hint} optional={optional}>
      {(field) => <Input {...input} {...field} />}
    </FormField>
  );
}
