import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from './database';

interface Activity {
  /** The start of the oldest open transaction that shows its start, or else the present. */
  oldest: string;
  serverStart: string;
  /** Open transactions of other accounts, whose start only `pg_read_all_stats` reveals. */
  undated: { id: string; hasWritten: boolean }[];
  prepared: boolean;
}

const activityQuery = `WITH open AS (
    SELECT a.xact_start, a.backend_xid, l.virtualxid
    FROM pg_stat_activity a
    JOIN pg_locks l ON l.pid = a.pid AND l.virtualxid = l.virtualtransaction
    WHERE a.datname = current_database() AND a.usesysid IS NOT NULL
  )
  SELECT
    (least(now(), min(xact_start), CASE WHEN pg_is_in_recovery()
      THEN pg_last_xact_replay_timestamp() END) AT TIME ZONE 'UTC')::text AS oldest,
    (pg_postmaster_start_time() AT TIME ZONE 'UTC')::text AS "serverStart",
    coalesce(json_agg(json_build_object('id', virtualxid, 'hasWritten', backend_xid IS NOT NULL))
      FILTER (WHERE xact_start IS NULL), '[]') AS undated,
    EXISTS (SELECT FROM pg_prepared_xacts WHERE database = current_database()) AS prepared
  FROM open`;

const patience = { looks: 10, pauseMs: 100 };

/**
 * A row is stamped when its transaction starts and seen when it commits, so nothing is settled
 * beyond the start of the oldest open one. Where that is hidden we wait briefly for it to end, and
 * otherwise answer with a moment that is certainly early enough.
 */
export async function settledAt(database: Database): Promise<string> {
  const look = async () => (await database.rows<Activity>(activityQuery))[0] as Activity;
  const first = await look();
  const awaited = new Set(first.undated.map(({ id }) => id));
  let { undated } = first;
  for (let looks = 0; undated.length > 0 && looks < patience.looks; looks++) {
    await sleep(patience.pauseMs);
    undated = (await look()).undated.filter(({ id }) => awaited.has(id));
  }
  // A prepared transaction records no start, and outlives a restart.
  if (first.prepared) return '1970-01-01 00:00:00';
  return undated.some(({ hasWritten }) => hasWritten) ? first.serverStart : first.oldest;
}
