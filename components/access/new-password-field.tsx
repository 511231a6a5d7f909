'use client';

import type { Control, FieldPath, FieldValues } from 'react-hook-form';
import { TextField } from '@/components/ui/text-field';
import { passwordLength } from '@/engine/access/schemas';

export function NewPasswordField<Values extends FieldValues, Output>(props: {
  control: Control<Values, unknown, Output>;
  name: FieldPath<Values>;
  label: string;
}) {
  const hint = `${passwordLength.min} characters or more.`;
  return <TextField {...props} type="password" autoComplete="new-password" hint={hint} />;
}
