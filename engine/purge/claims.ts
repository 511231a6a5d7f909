import type { Connector } from '@/engine/connectors/connector';
import type { Coverage } from '@/engine/connectors/purger';

/**
 * The source's tables that a purge deletes from. A restore writes parents before their children,
 * and a purge beside it could archive and delete a record that is only half back.
 */
export async function purgeClaims({ target }: Connector, coverage: Coverage): Promise<string[]> {
  if (!target) return [];
  const dependants = coverage.branches.filter(({ role }) => role === 'deleted');
  const tables = [coverage.selection, ...dependants].map(({ table }) => table.name);
  const places = await Promise.all([...new Set(tables)].map((name) => target.locate(name)));
  return places.map(({ location }) => location);
}
