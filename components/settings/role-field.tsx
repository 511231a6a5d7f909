'use client';

import type { Control, FieldPath, FieldValues } from 'react-hook-form';
import { FormField } from '@/components/ui/field';
import { RadioCards } from '@/components/ui/toggles';
import { type Role, roles } from '@/engine/access/actor';

export const roleWords: Record<Role, { label: string; hint: string }> = {
  viewer: { label: 'Viewer', hint: 'Sees status, counts and logs, but no record contents.' },
  operator: { label: 'Operator', hint: 'Also edits and runs shares, and browses rows.' },
  admin: { label: 'Admin', hint: 'Also edits connections and queues, and manages access.' },
};

const options = roles.map((value) => ({ value, ...roleWords[value] }));

export function RoleField<Values extends FieldValues, Output>(props: {
  control: Control<Values, unknown, Output>;
  name: FieldPath<Values>;
}) {
  return (
    <FormField {...props} label="Role">
      {(field) => <RadioCards {...field} options={options} />}
    </FormField>
  );
}
