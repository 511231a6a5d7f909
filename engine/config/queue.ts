import { z } from 'zod';
import { nameSchema } from './common';

export const queueSchema = z.strictObject({
  name: nameSchema,
  target: nameSchema,
  /** Covers messages while they wait in Shareline's database. */
  encryption: z.enum(['aes-256-gcm', 'aes-128-gcm']).default('aes-256-gcm'),
});

export type QueueConfig = z.output<typeof queueSchema>;
export type Encryption = QueueConfig['encryption'];
