import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import type { Output } from '@/api/client';
import { call } from '@/components/api/hooks';
import type { Option } from '@/components/ui/select';
import { formatMoment } from '@/components/ui/format';

const route = 'GET /connections/:name/archives';

/** An archive as the database that holds it describes it. */
export type Stored = Output<typeof route>[number];

/** The archives that a connection holds. They are read again whenever `stamp` changes. */
export function useStoredArchives(name: string | undefined, stamp?: string | null) {
  return useQuery({
    queryKey: [route, name, stamp],
    queryFn: name ? ({ signal }) => call(route, { name }, { signal }) : skipToken,
    placeholderData: stamp === undefined ? undefined : keepPreviousData,
  });
}

export const latest = 'latest';

/** The runs that an archive can be read as of, newest first. */
export function asOfOptions(stored: Stored | undefined, latestLabel: string): Option[] {
  const completed = (stored?.runs ?? []).flatMap(({ number, startedAt, completedAt }) =>
    completedAt
      ? { value: `${number}`, label: `Run ${number}`, hint: formatMoment(startedAt) }
      : [],
  );
  return [{ value: latest, label: latestLabel }, ...completed.toReversed()];
}
