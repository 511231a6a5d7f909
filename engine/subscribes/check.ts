import { SharelineError } from '@/engine/errors';
import type { Database } from '@/engine/store/database';

/** Ignores case, and a schema that only one of the two names, so that no spelling slips past. */
function isSameTable(a: string, b: string): boolean {
  const [first, second] = [`.${a.toLowerCase()}`, `.${b.toLowerCase()}`];
  return first.endsWith(second) || second.endsWith(first);
}

/** Throws unless the connection takes in `table`. With no subscribe, it takes in everything. */
export async function checkSubscribed(
  db: Database,
  connectionId: string,
  table: string,
): Promise<void> {
  const subscribes = await db.subscribe.findMany({
    where: { connectionId },
    include: { connection: { select: { name: true } } },
    // Where several fit equally well, one that is off decides.
    orderBy: { active: 'asc' },
  });
  const subscribe =
    subscribes.find((own) => own.table === table) ??
    subscribes.find((own) => own.table !== null && isSameTable(own.table, table)) ??
    subscribes.find((global) => global.table === null);
  if (!subscribe || subscribe.active) return;

  const { name, connection } = subscribe;
  const otherwise = subscribe.table === null ? `, or to add a subscribe for ${table}` : '';
  throw new SharelineError(
    'conflict',
    `"${connection.name}" does not take in ${table}, since the subscribe "${name}" is switched off.`,
    { remedy: `Ask an admin to switch it on under Subscribes${otherwise}.` },
  );
}
