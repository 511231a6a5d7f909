import type { Output } from '@/api/client';
import { attend } from '@/cli/attend';
import { count } from '@/cli/progress';
import { findServer, type ServerOptions } from '@/cli/server';

export interface CompareFlags extends ServerOptions {
  repair?: boolean;
  quick?: boolean;
  approveDeletes?: number;
  json?: boolean;
}

type Comparison = Output<'GET /comparisons/:id'>;

const kinds = ['missing', 'different', 'extra'] as const;
const counts = ['identical', ...kinds, 'repaired', 'deleted', 'failed', 'hidden'] as const;
const examples = 5;

export async function compare(name: string, flags: CompareFlags): Promise<void> {
  const { repair, quick, approveDeletes: approvedDeletes, json, ...server } = flags;
  const input = { name, repair, quick, approvedDeletes };
  const { run, error, interrupted } = await attend(
    name,
    server,
    async (call, signal) => (await call('POST /shares/:name/comparisons', input, { signal })).run,
  );
  const found = run?.finished
    ? await findServer(server)('GET /comparisons/:id', { id: run.id })
    : undefined;
  const agrees = found?.agrees ?? false;
  const trouble =
    [error, found?.repairError, ...(found ? obstacles(found) : [])].filter(Boolean).join(' ') ||
    null;

  if (json) {
    const status = found?.run.status ?? 'failed';
    const totals = Object.fromEntries(counts.map((key) => [key, found?.[key] ?? 0]));
    const hiddenFields = found?.hiddenFields ?? [];
    console.log(JSON.stringify({ status, agrees, ...totals, hiddenFields, error: trouble }));
  } else if (found) {
    console.log([summarize(found), ...(await listFirst(found, server))].join('\n'));
  }
  if (found?.hiddenFields.length) {
    console.error(`Not compared where they are hidden: ${found.hiddenFields.join(', ')}.`);
  }
  if (trouble) console.error(trouble);
  process.exitCode = interrupted ? 130 : Number(!agrees);
}

function obstacles({ repair, doubts, awaitingApproval: waiting }: Comparison): string[] {
  if (!repair) return [];
  const approval =
    waiting &&
    `${waiting.reason} Nothing was deleted. An admin can allow it with --repair --approve-deletes ${waiting.rows}.`;
  return [...doubts.map((doubt) => `Extra rows were left. ${doubt}`), approval ?? ''];
}

function summarize(found: Comparison): string {
  const { run, agrees, repair } = found;
  const totals = counts
    .filter((key) => found[key] > 0 || key === 'identical')
    .map((key) => `${count(found[key])} ${key}`);
  const verdict = agrees ? `They agree${repair ? ' now' : ''}` : 'They differ';
  const headline = run.status === 'completed' ? verdict : `Run ${run.id} ${run.status}`;
  return `${headline}: ${totals.join(', ')}.`;
}

/** Values are quoted, so that none can write to the terminal. */
async function listFirst(found: Comparison, server: ServerOptions): Promise<string[]> {
  const lines: string[] = [];
  for (const kind of kinds.filter((kind) => found[kind] > 0)) {
    const query = { id: found.run.id, kind, limit: examples };
    const { differences } = await findServer(server)('GET /comparisons/:id/differences', query);
    for (const { table, key, fields } of differences) {
      const names =
        fields.length > 0 ? ` in ${JSON.stringify(fields.map(({ field }) => field))}` : '';
      lines.push(`  ${kind}: ${table} ${JSON.stringify(key)}${names}`);
    }
  }
  return lines;
}
