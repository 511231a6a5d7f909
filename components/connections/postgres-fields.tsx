'use client';

import { FormSection } from '@/components/ui/field';
import { TextField } from '@/components/ui/text-field';
import type { Connection, ConnectionControl } from './kinds';
import { SecretField } from './secret-field';
import { CapField, CertificateField } from './shared-fields';

export function PostgresFields({
  control,
  saved,
}: {
  control: ConnectionControl;
  saved: Connection | undefined;
}) {
  return (
    <>
      <FormSection
        title="Database"
        description="To be a target, the account must be able to create tables in the schema."
      >
        <SecretField
          control={control}
          saved={saved}
          name="url"
          label="Connection URL"
          placeholder="postgres://user:password@host:5432/database"
          hint={saved ? `Now ${saved.address}` : 'Stored encrypted, and never shown again.'}
        />
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField
            control={control}
            name="schema"
            label="Schema"
            optional
            hint="The account’s own default if empty."
          />
          <CapField control={control} label="Key ranges at once" />
        </div>
      </FormSection>
      <FormSection title="Network" description="Most databases need nothing here.">
        <CertificateField control={control} />
      </FormSection>
    </>
  );
}
