'use client';

import { useApiSnapshot } from '@/components/api/hooks';
import { paths } from '@/components/shell/paths';
import { RequireRole } from '@/components/shell/session';
import { PageHeader } from '@/components/ui/page-header';
import { Loaded } from '@/components/ui/states';
import { ConnectionForm } from './connection-form';

export function NewConnection() {
  return (
    <RequireRole role="admin">
      <PageHeader title="New connection" parent={{ href: '/connections', label: 'Connections' }} />
      <ConnectionForm />
    </RequireRole>
  );
}

export function EditConnection({ name }: { name: string }) {
  const connection = useApiSnapshot('GET /connections/:name', { name });
  return (
    <RequireRole role="admin">
      <PageHeader title="Edit connection" parent={{ href: paths.connection(name), label: name }} />
      <Loaded query={connection}>{(saved) => <ConnectionForm saved={saved} />}</Loaded>
    </RequireRole>
  );
}
