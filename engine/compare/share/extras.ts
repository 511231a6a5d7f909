import type { Page, WriteResult } from '@/engine/connectors/connector';
import { Batch } from '@/engine/data/batch';
import type { Key } from '@/engine/data/table';
import type { Engine } from '@/engine/engine';
import { SharelineError } from '@/engine/errors';
import { readWork } from '@/engine/pipeline/read-work';
import { streamAt } from '@/engine/plan/plan';
import type { Task } from '@/engine/runs/kind';
import type { PlannedRun } from '@/engine/runs/open-run';
import type { Transaction } from '@/engine/store/database';
import { type Finding, report, seal, unseal } from '@/engine/compare/findings';
import { absentFrom } from '@/engine/compare/look-up';
import { optionsOf } from '@/engine/compare/options';
import { uncovered } from './covers';
import { judgeDeletes } from './deletes';
import { pairAt, type SharePlan } from './plan';

// From the target to the source: what is extra, and its deletion.

export function readKeys(task: Task<SharePlan>): AsyncIterable<Page> {
  const { run, work, signal } = task;
  return work.action === 'copy'
    ? readAbsent(task)
    : readWork(run.to.source, run.plan, work, signal);
}

/** The keys that the walk set aside, unless their deletion has to wait. */
async function* readAbsent({ engine, run, work }: Task<SharePlan>): AsyncGenerator<Page> {
  const { db, vault } = engine;
  const where = { runId: run.runId, stream: work.stream };
  const { awaitingApproval } = await judgeDeletes(db, run.runId, run.plan, optionsOf(run));
  if (awaitingApproval) return void (await db.absentKeys.deleteMany({ where }));

  const { columns, key } = streamAt(run.plan, work.stream).target;
  const order = columns.map(({ name }) => key.indexOf(name));
  for (let after = Number(work.range?.after ?? 0); ;) {
    const next = { ...where, id: { gt: after } };
    const stored = await db.absentKeys.findFirst({ where: next, orderBy: { id: 'asc' } });
    if (!stored) return;
    after = stored.id;
    const rows = unseal<Key[]>(vault, stored.keys).map((values) => order.map((at) => values[at]));
    yield { batch: new Batch(columns, rows), cursor: [String(after)], hidden: 0 };
  }
}

export async function compareKeys(task: Task<SharePlan>, batch: Batch): Promise<void> {
  const { engine, run, work, outbox, signal } = task;
  const { runId } = run;
  const { stream } = work;
  if (work.action !== 'find') {
    await outbox.send(stream, batch);
    if (work.action === 'copy') outbox.saveWithCheckpoint((tx) => dropOldest(tx, runId, stream));
    return;
  }

  const { absent, extra } = await findExtra(engine, run, stream, batch, signal);
  const isExtra = new Set(extra);
  const toFinding = (key: Key): Finding => ({ kind: isExtra.has(key) ? 'extra' : 'covered', key });
  report(task, absent.map(toFinding));
  if (extra.length === 0 || !optionsOf(run).repair || pairAt(run.plan, stream).doubt) return;
  const data = { runId, stream, keys: seal(engine.vault, extra) };
  outbox.saveWithCheckpoint((tx) => tx.absentKeys.create({ data, select: { id: true } }));
}

function dropOldest(tx: Transaction, runId: number, stream: number) {
  return tx.$executeRaw`
    DELETE FROM "AbsentKeys" WHERE id = (
      SELECT min(id) FROM "AbsentKeys" WHERE "runId" = ${runId} AND stream = ${stream})`;
}

/** `absent` are the keys that the share does not select, and `extra` those that nothing does. */
async function findExtra(
  engine: Engine,
  { plan, from }: PlannedRun<SharePlan>,
  stream: number,
  batch: Batch,
  signal?: AbortSignal,
) {
  const { records, covers } = pairAt(plan, stream);
  const absent = await absentFrom(from.source, records, batch.keys(records.target.key), signal);
  return { absent, extra: await uncovered(engine, covers, absent, signal) };
}

/** A delete may have waited in the queue, so each absence is confirmed again just before it. */
export async function deleteExtra(
  engine: Engine,
  run: PlannedRun<SharePlan>,
  stream: number,
  batch: Batch,
): Promise<WriteResult> {
  const { target, from, plan } = run;
  const { table } = pairAt(plan, stream).records;
  if (!target.delete) throw new Error('The target cannot delete.');
  const { extra } = await findExtra(engine, run, stream, batch);
  if (await from.source.hidesUncountedRows(table)) {
    const message = `Row security now hides rows of ${table.name} from this account, so nothing more is deleted.`;
    throw new SharelineError('access_denied', message, { remedy: 'Give the account access.' });
  }
  const failed = await target.delete(streamAt(plan, stream).target, extra);
  const [written, unchanged] = [extra.length - failed.length, batch.size - extra.length];
  return { written, unchanged, existing: 0, superseded: 0, failed };
}
