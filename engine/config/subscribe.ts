import { z } from 'zod';
import { identifierSchema, nameSchema } from './common';

export const subscribeSchema = z.strictObject({
  name: nameSchema,
  connection: nameSchema,
  /** Left out, the subscribe is global: it covers the tables that have none of their own. */
  table: identifierSchema.optional(),
  active: z.boolean().default(true),
});

export type SubscribeConfig = z.output<typeof subscribeSchema>;
