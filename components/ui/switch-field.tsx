'use client';

import type { Control, FieldPath, FieldValues } from 'react-hook-form';
import { FormField } from './field';
import { Switch } from './toggles';

/** `unavailable` says why it cannot be turned on. One that is on can always be turned off. */
export function SwitchField<Values extends FieldValues, Output>({
  hint,
  unavailable,
  ...props
}: {
  control: Control<Values, unknown, Output>;
  name: FieldPath<Values>;
  label: string;
  hint: string;
  unavailable?: string | false;
}) {
  return (
    <FormField {...props} inline hint={unavailable || hint}>
      {(field) => <Switch {...field} disabled={Boolean(unavailable) && !field.value} />}
    </FormField>
  );
}
