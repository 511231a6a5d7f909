import { storeOf } from '@/engine/archive/plan';
import { matching } from '@/engine/archive/read-archive';
import { fromMessages, openVersions, toMessages } from '@/engine/archive/versions';
import type { Version } from '@/engine/connectors/archive-store';
import { streamAt } from '@/engine/plan/plan';
import type { RunKind } from '@/engine/runs/kind';
import { countOf, logRun } from '@/engine/runs/log';
import { judge } from '@/engine/runs/verdict';
import { begin, resume } from './begin';
import type { Restoring } from './destination';
import { isRestored, type RestorePlan } from './plan';
import { settleTwins } from './twins';
import { writeBundles } from './write-bundles';

/** An instance takes a record at a time, so its checkpoints come more often. */
const recordsPerPage = { instance: 200, database: 2000 };

/** A restore sends versions from an archive through the queue to their destination. */
export const restoreRun: RunKind<RestorePlan> = {
  begin,
  resume,

  async *read({ run: { plan, from, to }, work }) {
    const { condition, target } = streamAt(plan, work.stream);
    const query = { asOfRun: plan.asOfRun, range: work.range, keys: work.among?.values };
    const pageSize = recordsPerPage[to.source.isInstance ? 'instance' : 'database'];
    const store = storeOf(from);
    for await (const versions of store.read(plan.archiveId, query, pageSize)) {
      // Damaged versions travel too, and fail where all others are accounted for.
      const page =
        plan.isNarrowed && matching(versions, await store.shapes(plan.archiveId), condition);
      const wanted = page
        ? [...page.found, ...page.damaged].map(({ version }) => version)
        : versions;
      const isDue = ({ related }: Version) =>
        work.stream === 0 || plan.secondPass?.some((id) => related.includes(`"${id}"`));
      yield {
        batch: toMessages(target, wanted.filter(isDue)),
        cursor: versions.at(-1)?.key,
        hidden: 0,
      };
    }
  },

  forward: ({ work, outbox }, batch) => outbox.send(work.stream, batch),

  async write({ db }, { runId, plan, from, to, target }, _, batch) {
    const store = storeOf(from);
    const { found, damaged } = openVersions(
      fromMessages(batch),
      await store.shapes(plan.archiveId),
    );
    const bundles = found.map(({ bundle }) => ({
      ...bundle,
      related: bundle.related.filter(({ shape }) => isRestored(shape, plan.leftOut)),
    }));
    const restoring: Restoring = {
      source: to.source,
      exactSource: to.purger?.source,
      target,
      tables: plan.tables,
      isOrigin: plan.isOrigin,
      insertOnly: plan.insertOnly,
      acceptLosses: plan.acceptLosses,
      contentOf: (attachment) => store.readContent(plan.archiveId, attachment),
      report: (changes) => logRun(db, runId, 'info', ...changes),
    };
    const settled = await settleTwins(store, plan, bundles);
    const result = await writeBundles(restoring, settled.bundles, settled.outdated);
    return {
      ...result,
      failed: [...result.failed, ...damaged.map(({ key, cause }) => ({ key, cause }))],
    };
  },

  judge(plan, tallies) {
    const { shortfalls, warnings } = judge(plan, tallies);
    if (plan.damagedRuns.length > 0) {
      const runs = plan.damagedRuns.join(', ');
      shortfalls.push(
        `Versions from run ${runs} of the archive were altered or removed, so records may be missing.`,
      );
    }
    for (const { purgedIn, records } of plan.replacedPurges ?? []) {
      warnings.push(
        `The archive has a newer version of ${countOf(records, 'record')} that its run ${purgedIn} purged. For what was purged then, restore with asOfRun ${purgedIn}.`,
      );
    }
    const kept = tallies[0]?.kept ?? 0;
    if (kept > 0) {
      warnings.push(
        `The destination has ${countOf(kept, 'record')} that differ from the archive. Archived rows of theirs were left out, and only overwrite puts them back.`,
      );
    }
    if (tallies.every(({ read }) => read === 0n))
      shortfalls.push('No archived record matches, so nothing was restored.');
    return { shortfalls, warnings };
  },
};
