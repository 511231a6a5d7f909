'use client';

import { useFormContext, useWatch } from 'react-hook-form';
import { remote, useApiQuery } from '@/components/api/hooks';
import { useTable } from '@/components/conditions/use-schema';
import type { ShareValues } from './share-values';

/** A share's or an archive's form, its values, and what its source says about the first table. */
export function useShareForm<
  Values extends Pick<ShareValues, 'source' | 'tables'> = ShareValues,
>() {
  const form = useFormContext<Values>();
  const values = useWatch({ control: form.control }) as Values;
  const { source, tables } = values;
  const connections = useApiQuery('GET /connections', {}).data ?? [];
  const isInstance = connections.find(({ name }) => name === source)?.type === 'servicenow';
  const described = useTable(source, tables[0]);
  const children = useApiQuery(
    'GET /connections/:name/child-tables',
    isInstance && tables[0] ? { name: source, table: tables[0] } : null,
    remote,
  );
  return {
    form,
    control: form.control,
    values,
    connections,
    isInstance,
    described,
    columns: described.data?.columns ?? [],
    children: children.data ?? [],
  };
}
