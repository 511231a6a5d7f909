import { sql } from './databases';

/**
 * Gives Shareline's own database 200 archives with `runs` finished runs of 10 records each, one
 * every 15 minutes up to now. The archives take turns in blocks, so most last ran long ago.
 */
export async function seedArchiveHistory(url, runs) {
  await sql(
    url,
    `INSERT INTO "Share" (id, name, kind, "sourceId", "queueId", settings, "updatedAt")
       SELECT 'seeded-' || n, 'Archive ' || n, 'archive', "targetId", id, '{"table":"invoice"}', now()
       FROM generate_series(0, 199) n, (SELECT * FROM "Queue" LIMIT 1) queue;
     INSERT INTO "Run" ("shareId", kind, status, "startedBy", "createdAt", "startedAt", "finishedAt")
       SELECT 'seeded-' || (n - 1) * 200 / ${runs}, 'archive', 'completed', 'seed', at, at, at
       FROM generate_series(1, ${runs}) n,
         LATERAL (SELECT now() - (${runs} - n) * interval '15 minutes') moment (at);
     INSERT INTO "RunTally" ("runId", stream, "table", "targetTable", location, role, read, written)
       SELECT id, 0, 'invoice', 'archived', 'seed', 'records', 10, 10 FROM "Run";
     INSERT INTO "ArchiveTotal" ("runId", at, sent, verified, purged, failed)
       SELECT id, "finishedAt", 10, 10, 0, 0 FROM "Run"`,
  );
  await sql(url, 'VACUUM ANALYZE');
}
