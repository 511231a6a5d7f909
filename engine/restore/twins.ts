import { readArchive } from '@/engine/archive/read-archive';
import type { ArchiveStore } from '@/engine/connectors/archive-store';
import { type Bundle, keyOf, type Member, type Shape } from '@/engine/data/bundle';
import { streamAt } from '@/engine/plan/plan';
import type { RestorePlan } from './plan';

// A dependant in the archive's own table can be held twice: with the record that it hangs on, and
// as a record itself. The copy from the later run is the one to restore.

/** A record's own version, and the later copy of it that another record holds. */
export interface Outdated {
  old: Member;
  fresh: Member;
}

export function isTwin({ role, name, ancestors }: Shape, table: string): boolean {
  return role === 'deleted' && [name, ...ancestors].includes(table);
}

export async function settleTwins(store: ArchiveStore, plan: RestorePlan, bundles: Bundle[]) {
  const table = streamAt(plan, 0).table.name;
  const twinsOf = ({ related }: Bundle) => related.filter(({ shape }) => isTwin(shape, table));
  const owners = bundles.filter((bundle) => twinsOf(bundle).length > 0);
  const outdated: Outdated[] = [];
  if (owners.length === 0) return { bundles, outdated };

  const keys = owners.flatMap((bundle) => [bundle.key, ...twinsOf(bundle).map(keyOf)]);
  const held = new Map<string, { run: number; record: Member }>();
  for await (const { found } of readArchive(store, plan.archiveId, {
    asOfRun: plan.asOfRun,
    keys,
  })) {
    for (const { version, bundle } of found)
      held.set(JSON.stringify(version.key), { run: version.run, record: bundle.record });
  }

  const settle = (bundle: Bundle, member: Member): Member => {
    const own = isTwin(member.shape, table) && held.get(JSON.stringify(keyOf(member)));
    if (!own || JSON.stringify(own.record.cells) === JSON.stringify(member.cells)) return member;
    if (own.run > (held.get(JSON.stringify(bundle.key))?.run ?? 0))
      return { ...own.record, depth: member.depth };
    outdated.push({ old: own.record, fresh: member });
    return member;
  };
  const settled = bundles.map((bundle) => ({
    ...bundle,
    related: bundle.related.map((member) => settle(bundle, member)),
  }));
  return { bundles: settled, outdated };
}
