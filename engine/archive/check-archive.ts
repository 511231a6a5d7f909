import { z } from 'zod';
import type { ArchiveConfig } from '@/engine/config/archive';
import { shareSchema } from '@/engine/config/share';
import type { Connector, Source } from '@/engine/connectors/connector';
import type { Coverage, Dependency } from '@/engine/connectors/purger';
import type { Branch } from '@/engine/data/bundle';
import type { Table } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';
import { type CheckedShare, checkShare } from '@/engine/plan/check-share';
import { instanceRelations } from '@/engine/plan/related-streams';
import { didYouMean } from '@/engine/query/suggest';
import { readerOf } from './plan';

export type ArchiveSelection = Omit<ArchiveConfig, 'name' | 'source' | 'queue'>;

const shareOptions = z.object(shareSchema.omit({ name: true, source: true, queue: true }).shape);

/** Checks an archive against its live source, as far as that can be done without the kit. */
export async function checkArchive(config: ArchiveSelection, from: Connector): Promise<void> {
  await draftArchive({ ...config, purge: false }, from);
}

/** Which records an archive selects, and what it keeps with each. */
export async function draftArchive(
  config: ArchiveSelection,
  from: Connector,
): Promise<{ share: CheckedShare; coverage: Coverage }> {
  const source = readerOf(from, config.purge);
  const related = { attachments: false, journals: false, audit: false };
  const share = await checkShare(shareOptions.parse({ ...config, ...related }), { source });
  const { selection } = share;
  const branches = [
    ...(await findDependants(from, source, selection.table, config.dependants)),
    ...(await Promise.all(instanceBranches(source, config))),
  ];
  return { share, coverage: { selection, branches } };
}

function instanceBranches(source: Source, config: ArchiveSelection): Promise<Branch>[] {
  return instanceRelations
    .filter(({ option }) => source.isInstance && config[option])
    .map(async ({ kind, table, column }) => ({
      role: kind,
      table: await source.describe(table),
      columns: [column],
      parentColumns: ['sys_id'],
    }));
}

/** A dependant refers to the archive's table, or to the table of another that is deleted with it. */
async function findDependants(from: Connector, source: Source, root: Table, names: string[]) {
  const branches = new Map<string, Branch>();
  const offered: string[] = [];
  const parents = new Map(names.length > 0 ? [[root.name, root]] : []);
  for (const parent of parents.values()) {
    const dependencies: Dependency[] = (await from.purger?.dependencies(parent)) ?? [];
    for (const { name, ...dependency } of dependencies) {
      offered.push(name);
      if (!names.includes(name)) continue;
      const table = await source.describe(dependency.table);
      if (table.key.length === 0) {
        throw refusal(names, name, `${table.name} has no key, so its rows cannot be archived.`);
      }
      branches.set(`${name} ${dependency.parent}`, { ...dependency, table });
      if (dependency.role === 'deleted') parents.set(table.name, table);
    }
  }
  const unknown = names.find((name) => !offered.includes(name));
  if (unknown) {
    const suggestion = didYouMean(unknown, offered) ?? 'Write it as table.column.';
    throw refusal(
      names,
      unknown,
      `${unknown} does not refer to ${root.name}, or to another dependant. ${suggestion}`,
    );
  }
  // The order is part of each bundle's hash.
  return [...branches].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, branch]) => branch);
}

function refusal(names: string[], name: string, message: string): SharelineError {
  const problems = [{ path: ['dependants', names.indexOf(name)], message }];
  return new SharelineError('invalid_input', message, { problems });
}
