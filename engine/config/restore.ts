import { z } from 'zod';
import { identifierSchema, nameSchema } from './common';
import { shareSchema } from './share';

/** Names either an `archive` of this installation, or a `queue` and `table` by hand. */
export const restoreSchema = shareSchema
  .pick({ name: true, condition: true, timeZone: true, acceptLosses: true })
  .extend({
    archive: nameSchema.optional(),
    /** The queue whose target holds the archive, which may be another installation's. */
    queue: nameSchema.optional(),
    table: identifierSchema.optional(),
    /** Picks one where the database holds several archives of `table`. */
    storedArchive: nameSchema.optional(),
    /** The archive's own number for a completed run. Its latest if left out. */
    asOfRun: z.int32().min(1).optional(),
    attachments: z.boolean().default(true),
    journals: z.boolean().default(true),
    audit: z.boolean().default(true),
    /** A connection. The archive's source if left out. */
    destination: nameSchema.optional(),
    /** Also replaces records that the destination still has. */
    overwrite: z.boolean().default(false),
  });

export type RestoreConfig = z.output<typeof restoreSchema>;

/** With the ends of its row: the connection that holds the archive, and the queue that it feeds. */
export type PlacedRestore = RestoreConfig & { ends: { source: string; queue: string } };
