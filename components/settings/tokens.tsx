'use client';

import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import type { Output } from '@/api/client';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { columnsOf, DataTable } from '@/components/ui/data-table';
import { Confirm } from '@/components/ui/dialog';
import { RelativeTime } from '@/components/ui/relative-time';
import { EmptyState, Loaded } from '@/components/ui/states';
import { NewToken } from './new-token';
import { roleWords } from './role-field';

type Token = Output<'GET /tokens'>[number];

function Revoke({ id, name }: Token) {
  const [asking, setAsking] = useState(false);
  const revoke = useApiMutation('DELETE /tokens/:id', { done: 'Token revoked', inlineError: true });
  return (
    <>
      <Button size="sm" aria-label={`Revoke ${name}`} onClick={() => setAsking(true)}>
        Revoke
      </Button>
      {asking && (
        <Confirm
          title={`Revoke ${name}?`}
          description="Whatever uses it is refused from now on."
          action="Revoke token"
          onConfirm={() => revoke.mutateAsync({ id })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

const column = columnsOf<Token>();

const columns = column.columns([
  column.accessor('name', {
    header: 'Name',
    cell: ({ getValue }) => <span className="font-medium">{getValue()}</span>,
  }),
  column.accessor(({ role }) => roleWords[role].label, { header: 'Role' }),
  column.accessor(({ owner }) => owner ?? 'command line', {
    header: 'Created by',
    meta: { secondary: true },
  }),
  column.accessor(({ lastUsedAt }) => lastUsedAt ?? '', {
    header: 'Last used',
    cell: ({ getValue }) => <RelativeTime at={getValue()} />,
  }),
  column.display({
    header: 'Actions',
    meta: { actions: true },
    cell: ({ row }) => <Revoke {...row.original} />,
  }),
]);

export function Tokens() {
  const tokens = useApiQuery('GET /tokens', {});
  const [creating, setCreating] = useState(false);
  return (
    <Section
      title="API tokens"
      description="For scripts, and for the shareline command on other machines."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          New token
        </Button>
      }
    >
      <Loaded query={tokens}>
        {(rows) =>
          rows.length > 0 ? (
            <DataTable label="API tokens" columns={columns} rows={rows} rowId={({ id }) => id} />
          ) : (
            <EmptyState icon={KeyRound} title="No tokens">
              The shareline command needs none on the machine where Shareline runs.
            </EmptyState>
          )
        }
      </Loaded>
      {creating && <NewToken onClose={() => setCreating(false)} />}
    </Section>
  );
}
