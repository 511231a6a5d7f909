import { bundleGroups } from '@/engine/archive/bundle-groups';
import { draftArchive } from '@/engine/archive/check-archive';
import { attachmentsOf, unsoundContent } from '@/engine/archive/content';
import { filteredAmong, readerOf, storeOf } from '@/engine/archive/plan';
import { readArchive } from '@/engine/archive/read-archive';
import { readableColumns } from '@/engine/archive/read-bundles';
import { archiveConfig } from '@/engine/config/stored';
import type { Batch } from '@/engine/data/batch';
import type { Branch, Bundle } from '@/engine/data/bundle';
import type { Key } from '@/engine/data/table';
import type { Engine } from '@/engine/engine';
import { readWork } from '@/engine/pipeline/read-work';
import { divide } from '@/engine/plan/divide';
import { type Plan, type Stream, streamAt } from '@/engine/plan/plan';
import { Blocked } from '@/engine/runs/claims';
import type { Start, Task } from '@/engine/runs/kind';
import type { OpenRun } from '@/engine/runs/open-run';
import { cellsIn, differingBundles, lostContent } from './bundles';
import { differingFields, type FieldDifference } from './fields';
import { type Finding, leaveAlone, report } from './findings';
import { readsOnly, type Subject } from './subject';
import { describeDepth, keyAndVersion, optionsOf } from './options';

interface ArchiveComparePlan extends Plan {
  /** Missing while the archive has no completed run. */
  stored?: { archiveId: number; asOfRun: number };
  branches: Branch[];
  /** Whether the archive reads its source exactly, as it does when it purges. */
  exact: boolean;
}

/** An archive's source against its latest versions. What only the archive has is no disagreement. */
export const compareArchive: Subject<ArchiveComparePlan> = {
  ...readsOnly,
  begin,

  read: ({ run: { from, plan }, work, signal }) =>
    readWork(readerOf(from, plan.exact), plan, work, signal),

  forward: comparePage,
};

async function begin({ db }: Engine, run: OpenRun): Promise<Start<ArchiveComparePlan>> {
  const { quick, after } = optionsOf(run);
  if (after && (await db.run.count({ where: { id: after, finishedAt: null } })) > 0) {
    throw new Blocked(after);
  }
  const config = archiveConfig(run.share);
  const source = readerOf(run.from, config.purge);
  const { selection, branches } = (await draftArchive(config, run.from)).coverage;
  const { table, condition } = selection;
  const columns = quick ? keyAndVersion(table, config.updatedColumn) : readableColumns(table);
  const target = { ...table, name: config.name, columns };
  const stream: Stream = { kind: 'records', table, condition, target, leads: true };

  const related = quick ? [] : branches.map((branch) => branch.table);
  const filteredTables = await filteredAmong(source, [table, ...related]);
  const stored = await findStored(run);
  const plan = {
    sourceAddress: run.from.address,
    targetAddress: run.to.address,
    streams: [stream],
    insertOnly: false,
    acceptHiddenRows: config.acceptHiddenRows,
    filteredTables,
    stored,
    branches,
    exact: config.purge,
  };
  const { work, expected } = await divide(source, plan, {});
  const log = [
    stored
      ? `Comparing with the archive as of its run ${stored.asOfRun}.`
      : 'The archive has no completed run.',
    ...(quick ? [describeDepth(table, columns)] : []),
  ];
  return { plan, work, tallies: [{ location: '', expected: expected[0] }], log };
}

/** Only a completed run can be restored, so only its versions count as archived. */
async function findStored({ to, share }: OpenRun) {
  const store = storeOf(to);
  const archive = (await store.list()).find(({ name }) => name === share.name);
  const last = archive && (await store.runs(archive.id)).findLast(({ completedAt }) => completedAt);
  return last && { archiveId: archive.id, asOfRun: last.number };
}

async function comparePage(task: Task<ArchiveComparePlan>, page: Batch): Promise<void> {
  const {
    run,
    work: { stream },
    outbox,
  } = task;
  const { plan } = run;
  if (optionsOf(run).quick) {
    const { columns, rows } = page;
    return judgeEach(task, page.keys(streamAt(plan, stream).table.key), ({ record }, place) =>
      differingFields(columns, rows[place] ?? [], cellsIn(record, columns)),
    );
  }
  const source = readerOf(run.from, plan.exact);
  for await (const { bundles, hidden } of bundleGroups(task, source, plan.branches, page)) {
    outbox.note({ stream, hidden });
    const keys = bundles.map(({ key }) => key);
    await judgeEach(task, keys, (archived, place) =>
      differingBundles(bundles[place] as Bundle, archived),
    );
  }
}

/** Finds each key's archived bundle. `differences` gets it with the key's place in `keys`. */
async function judgeEach(
  task: Task<ArchiveComparePlan>,
  keys: Key[],
  differences: (archived: Bundle, place: number) => FieldDifference[],
): Promise<void> {
  const { run, work, outbox } = task;
  const { stored } = run.plan;
  const store = storeOf(run.to);
  const unseen = new Map(keys.map((key, place) => [JSON.stringify(key), place]));
  const findings: Finding[] = [];
  if (stored && keys.length > 0) {
    const { archiveId, asOfRun } = stored;
    for await (const { found, damaged } of readArchive(store, archiveId, { asOfRun, keys })) {
      const attachments = optionsOf(run).quick
        ? []
        : found.flatMap(({ bundle }) => attachmentsOf(bundle));
      const lacking =
        attachments.length > 0 ? await unsoundContent(store, archiveId, attachments) : [];
      for (const { bundle } of found) {
        const { key } = bundle;
        const place = unseen.get(JSON.stringify(key)) ?? -1;
        const fields = [...differences(bundle, place), ...lostContent(bundle, lacking)];
        findings.push({ kind: fields.length > 0 ? 'different' : 'identical', key, fields });
      }
      const failed = damaged.map(({ key, cause }) => ({ key, cause }));
      outbox.note({ stream: work.stream, read: failed.length, failed });
      for (const { version } of [...found, ...damaged]) unseen.delete(JSON.stringify(version.key));
    }
  }
  for (const place of unseen.values()) findings.push({ kind: 'missing', key: keys[place] as Key });
  report(task, findings);
  leaveAlone(task, findings.length);
}
