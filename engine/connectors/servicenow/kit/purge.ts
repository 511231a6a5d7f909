import { createHash } from 'node:crypto';
import type { Coverage, PurgeResult } from '@/engine/connectors/purger';
import { Trouble } from '@/engine/connectors/servicenow/http/trouble';
import { keyColumns, keysetFilter } from '@/engine/connectors/servicenow/keyset';
import { encodeRow } from '@/engine/connectors/servicenow/values';
import { type Bundle, cellOf, type Member, type Role } from '@/engine/data/bundle';
import { type Group, inGroups } from './groups';
import { type Kit, toAsciiJson } from './kit';
import { linkObstacle } from './obstacles';

const BUNDLES_PER_REQUEST = 50;

interface SentShape {
  table: string;
  role: Role;
  fields: string[];
}

/** A row, with the SHA-256 of the values of its shape's fields. */
interface SentMember {
  shape: number;
  id: string;
  hash: string;
}

/** `held`: a row that the bundle lacks hangs on it through `link`. */
type Outcome =
  | { outcome: 'deleted' | 'kept' }
  | { outcome: 'held'; link: string }
  | { outcome: 'failed'; cause: string };

function describe(bundles: Bundle[]): { shapes: SentShape[]; sent: SentMember[][] } {
  const shapes: SentShape[] = [];
  const indexes = new Map<string, number>();
  const toSent = ({ shape: { name: table, role, columns }, cells }: Member): SentMember => {
    const values = encodeRow(columns, cells);
    const shape = { table, role, fields: Object.keys(values) };
    const text = JSON.stringify(shape);
    const index = indexes.get(text) ?? shapes.push(shape) - 1;
    indexes.set(text, index);
    const hash = createHash('sha256')
      .update(toAsciiJson(Object.values(values)))
      .digest('hex');
    return { shape: index, id: values.sys_id ?? '', hash };
  };
  return { sent: bundles.map(({ record, related }) => [record, ...related].map(toSent)), shapes };
}

/** The kit checks that the record still has these cells, so they can be tested here. */
function amongTest({ selection: { among } }: Coverage): (bundle: Bundle) => boolean {
  if (!among) return () => true;
  const fold = (values: unknown[]) => JSON.stringify(values).toLowerCase();
  const listed = new Set(among.values.map(fold));
  return ({ record }) => listed.has(fold(among.columns.map((name) => cellOf(record, name))));
}

/** A row that the archive would have kept is merely new, so the next run takes it along. */
function failureOf(outcome: Outcome, { branches }: Coverage): string | undefined {
  if (outcome.outcome === 'failed') return outcome.cause;
  if (outcome.outcome !== 'held') return undefined;
  const isKept = branches.some(({ table, columns }) =>
    [table.name, ...table.ancestors].some((name) => outcome.link === `${name}.${columns[0]}`),
  );
  const { cause, remedy } = linkObstacle(outcome.link);
  return isKept ? undefined : `${cause} ${remedy}`;
}

export async function purgeBundles(
  kit: Kit,
  coverage: Coverage,
  all: Bundle[],
): Promise<PurgeResult> {
  const { table, condition, range = {} } = coverage.selection;
  const bundles = all.filter(amongTest(coverage));
  const { shapes, sent } = describe(bundles);
  const job = {
    table: table.name,
    query: keysetFilter(condition, keyColumns(table), range),
    shapes,
  };

  // An instance cannot roll back, so the bundles of a request that broke off may be half deleted.
  const interrupted = new Set<SentMember[]>();
  const send = async ({ items, shrink }: Group<SentMember[]>): Promise<Outcome[]> => {
    const resumed = items().filter((bundle) => interrupted.has(bundle));
    if (resumed.length > 0) {
      const body = () => ({ ...job, resumed: true, bundles: resumed.slice(0, items().length) });
      return kit.post('purge', body, { shrink });
    }
    try {
      return await kit.post('purge', () => ({ ...job, bundles: items() }), { once: true });
    } catch (error) {
      if (!(error instanceof Trouble && error.mayHaveRun)) throw error;
      for (const bundle of items()) interrupted.add(bundle);
      return send({ items, shrink });
    }
  };
  const tooLarge: Outcome = {
    outcome: 'failed',
    cause: 'The record has too many related rows for one request.',
  };
  const outcomes = await inGroups(sent, { most: BUNDLES_PER_REQUEST, tooLarge }, send);

  const failed = outcomes.flatMap((outcome, index) => {
    const cause = failureOf(outcome, coverage);
    return cause ? [{ key: bundles[index]?.key ?? [], cause }] : [];
  });
  const deleted = outcomes.filter(({ outcome }) => outcome === 'deleted').length;
  return { deleted, kept: all.length - deleted - failed.length, failed };
}
