'use client';

import { keepPreviousData } from '@tanstack/react-query';
import type { Output } from '@/api/client';
import { useApiQuery } from '@/components/api/hooks';
import { TableFrame } from '@/components/ui/data-table';
import { formatCount, plural } from '@/components/ui/format';
import { Pager, usePaging } from '@/components/ui/pager';
import { Loaded } from '@/components/ui/states';
import { Tabs } from '@/components/ui/tabs';
import { type Comparison, kindLabels, wordsFor } from './words';

type Kind = keyof typeof kindLabels;
type Difference = Output<'GET /comparisons/:id/differences'>['differences'][number];

const cell = 'px-3 py-2 align-top';

function Value({ value }: { value: string | null }) {
  if (!value) return <i className="text-muted">{value === null ? 'null' : 'empty'}</i>;
  // The tint shows spaces at either end.
  return (
    <span className="rounded-xs bg-subtle font-mono text-xs whitespace-break-spaces wrap-anywhere">
      {value}
    </span>
  );
}

function DifferenceRows({ difference }: { difference: Difference }) {
  const { table, key: values, fields, moreFields } = difference;
  const name = (
    <th scope="rowgroup" rowSpan={Math.max(fields.length, 1)} className={`${cell} font-normal`}>
      <span className="text-muted">{table}</span>{' '}
      <span className="font-mono text-xs wrap-anywhere">{values.join(', ')}</span>
      {moreFields > 0 && (
        <span className="block text-xs text-muted">and {plural(moreFields, 'more field')}</span>
      )}
    </th>
  );
  return (
    <tbody className="border-t">
      {fields.length === 0 && <tr>{name}</tr>}
      {fields.map(({ field, source, target }, index) => (
        <tr key={field}>
          {index === 0 && name}
          <td className={`${cell} font-medium`}>{field}</td>
          <td className={cell}>
            <Value value={source} />
          </td>
          <td className={cell}>
            <Value value={target} />
          </td>
        </tr>
      ))}
    </tbody>
  );
}

function DifferenceList({ comparison, kind }: { comparison: Comparison; kind: Kind }) {
  const { id, shareKind } = comparison.run;
  const paging = usePaging<number>(id);
  const query = useApiQuery(
    'GET /comparisons/:id/differences',
    { id, kind, after: paging.cursor },
    { placeholderData: keepPreviousData },
  );
  const headings = [
    'Record',
    ...(kind === 'different' ? ['Field', ...wordsFor(shareKind).sides] : []),
  ];
  return (
    <Loaded query={query}>
      {({ differences, next, kept }) => (
        <>
          <TableFrame label={`${kindLabels[kind]} records`}>
            <thead className="bg-canvas text-xs text-muted">
              <tr>
                {headings.map((heading) => (
                  <th key={heading} scope="col" className="h-9 px-3 font-medium md:min-w-32">
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            {differences.map((difference) => (
              <DifferenceRows key={difference.id} difference={difference} />
            ))}
          </TableFrame>
          {kept < comparison[kind] && (
            <p className="mt-2 text-xs text-muted">
              Only the first {formatCount(kept)} of {formatCount(comparison[kind])} are listed.
            </p>
          )}
          <Pager paging={paging} next={next} />
        </>
      )}
    </Loaded>
  );
}

export function Differences({ comparison }: { comparison: Comparison }) {
  const kinds = (['different', 'missing', 'extra'] as const).filter((kind) => comparison[kind] > 0);
  if (kinds.length === 0) return null;
  return (
    <Tabs
      label="Differences"
      tabs={kinds.map((kind) => ({
        value: kind,
        label: `${kindLabels[kind]} (${formatCount(comparison[kind])})`,
        content: <DifferenceList comparison={comparison} kind={kind} />,
      }))}
    />
  );
}
