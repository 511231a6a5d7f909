import type { Connection, Queue, Share } from '@/engine/store/generated/client';
import type { Vault } from '@/engine/store/vault';
import { type ConnectionConfig, connectionSchema } from './connection';
import { type QueueConfig, queueSchema } from './queue';
import { type ShareConfig, shareSchema } from './share';

// Stored settings pass through their schema again, so an option added later gets its default.

export function revealConnection(vault: Vault, stored: Connection): ConnectionConfig {
  const secrets = JSON.parse(vault.open('secrets', stored.secrets).toString()) as object;
  const { name, type } = stored;
  return connectionSchema.parse({ ...(stored.settings as object), ...secrets, name, type });
}

export function queueConfig({
  name,
  target,
  encryption,
}: Queue & { target: Connection }): QueueConfig {
  return queueSchema.parse({ name, target: target.name, encryption });
}

export const withEnds = { source: true, queue: { include: { target: true } } } as const;

export type ShareWithEnds = Share & { source: Connection; queue: Queue & { target: Connection } };

export function shareConfig(stored: ShareWithEnds): ShareConfig {
  const { name, kind, source, queue } = stored;
  const names = { name, kind, source: source.name, queue: queue.name };
  return shareSchema.parse({ ...(stored.settings as object), ...names });
}
