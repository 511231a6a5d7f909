'use client';

import { FormField } from '@/components/ui/field';
import { NumberInput, Textarea } from '@/components/ui/input';
import type { ConnectionControl } from './kinds';

export function CertificateField({ control }: { control: ConnectionControl }) {
  return (
    <FormField
      control={control}
      name="caCertificate"
      label="CA certificate"
      optional
      hint="In PEM form, if the server’s certificate comes from your own authority."
    >
      {(field) => (
        <Textarea
          {...field}
          placeholder="-----BEGIN CERTIFICATE-----"
          className="font-mono text-xs"
        />
      )}
    </FormField>
  );
}

export function CapField({ control, label }: { control: ConnectionControl; label: string }) {
  return (
    <FormField control={control} name="maxConcurrency" label={label} hint="From 1 to 32.">
      {(field) => <NumberInput {...field} min={1} max={32} />}
    </FormField>
  );
}
