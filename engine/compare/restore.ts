import { storeOf } from '@/engine/archive/plan';
import { fromMessages, openVersions } from '@/engine/archive/versions';
import { Batch } from '@/engine/data/batch';
import type { Table } from '@/engine/data/table';
import { groupBy } from '@/engine/data/group-by';
import { nameAtDestination, planReading } from '@/engine/restore/begin';
import { restoreRun } from '@/engine/restore/kind';
import type { RestorePlan } from '@/engine/restore/plan';
import { resolveRestore } from '@/engine/restore/resolve';
import { leaveAlone, report } from './findings';
import { describeIfThere, matchRows } from './look-up';
import { keyAndVersion, optionsOf } from './options';
import { readsOnly, type Subject } from './subject';

interface PreviewPlan extends RestorePlan {
  /** The destination's table for each class of archived record, where it has one. */
  held: Record<string, Table | undefined>;
}

/** A restore's preview: the records that it would read, against its destination. */
export const previewRestore: Subject<PreviewPlan> = {
  ...readsOnly,

  async begin(_, run) {
    const resolved = await resolveRestore(run);
    const { store, archive } = resolved;
    const classes = (await store.shapes(archive.id)).filter(({ role }) => role === 'record');
    const held: PreviewPlan['held'] = {};
    const filteredTables = new Set<string>();
    for (const shape of classes) {
      const name = await nameAtDestination(run, shape);
      const found = (held[shape.name] ??= await describeIfThere(run.to.source, name, shape.key));
      if (found && (await run.to.source.hidesUncountedRows(found))) filteredTables.add(name);
    }
    const reading = await planReading(run, resolved);
    return { ...reading, plan: { ...reading.plan, filteredTables: [...filteredTables], held } };
  },

  read: (task) => restoreRun.read(task),

  async forward(task, messages) {
    const { run, work, outbox, signal } = task;
    const { stream } = work;
    const { archiveId, held, streams } = run.plan;
    const shapes = await storeOf(run.from).shapes(archiveId);
    const { found, damaged } = openVersions(fromMessages(messages), shapes);
    const failed = damaged.map(({ key, cause }) => ({ key, cause }));
    outbox.note({ stream, read: failed.length, failed });

    const records = found.map(({ bundle }) => bundle.record);
    for (const [shape, members] of groupBy(records, ({ shape }) => shape)) {
      const version = streams[stream]?.table.version ?? [];
      const columns = optionsOf(run).quick ? keyAndVersion({ ...shape, version }) : shape.columns;
      const places = columns.map((column) => shape.columns.indexOf(column));
      const rows = members.map(({ cells }) => places.map((place) => cells[place]));
      const holder = { source: run.to.source, table: held[shape.name] };
      const { findings, hiddenFields } = await matchRows(
        new Batch(columns, rows),
        shape.key,
        holder,
        signal,
      );
      const hidden = findings.filter(({ kind }) => kind === 'hidden').length;
      report(task, findings);
      leaveAlone(task, findings.length - hidden);
      outbox.note({ stream, hidden, hiddenFields });
    }
  },
};
