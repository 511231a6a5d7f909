import type { Encryption } from '@/engine/config/queue';
import { Batch, type Row } from '@/engine/data/batch';
import type { Column } from '@/engine/data/table';
import type { Queue, StoredBatch } from '@/engine/store/generated/client';
import type { Vault } from '@/engine/store/vault';
import type { Lane } from './lanes';

export type SealedBatch = Lane &
  Pick<StoredBatch, 'queueId' | 'stream' | 'messages' | 'size' | 'encryption' | 'payload'>;

// The payload is a JSON array of rows. JSON has no undefined, so an absent cell is written as 0.
const absent = 0;

export function sealBatch(
  vault: Vault,
  queue: Queue,
  lane: Lane,
  stream: number,
  batch: Batch,
): SealedBatch {
  const rows = batch.rows.map((row) => row.map((cell) => (cell === undefined ? absent : cell)));
  const plain = Buffer.from(JSON.stringify(rows));
  const payload = vault.seal('messages', plain, queue.encryption as Encryption);
  const { id: queueId, encryption } = queue;
  return {
    queueId,
    ...lane,
    stream,
    messages: batch.size,
    size: payload.length,
    encryption,
    payload,
  };
}

export function openBatch(vault: Vault, sealed: SealedBatch, columns: Column[]): Batch {
  const plain = vault.open('messages', sealed.payload, sealed.encryption as Encryption);
  const rows = JSON.parse(plain.toString()) as (string | null | typeof absent)[][];
  const restore = (row: (typeof rows)[number]): Row =>
    row.map((cell) => (cell === absent ? undefined : cell));
  return new Batch(columns, rows.map(restore));
}
