import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Input } from '@/api/client';
import { call } from '@/components/api/hooks';
import type { Run } from './progress';

/** A part of a run that stays fresh while it is going, and is read once more when it ends. */
export function useRunPart<Key extends 'GET /runs/:id/log' | 'GET /runs/:id/failures'>(
  run: Run,
  key: Key,
  input: Input<Key>,
) {
  return useQuery({
    queryKey: [key, input, run.finishedAt],
    queryFn: ({ signal }) => call(key, input, { signal }),
    refetchInterval: run.finished ? false : 2000,
    placeholderData: keepPreviousData,
  });
}
