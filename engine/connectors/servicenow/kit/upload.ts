import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream';
import type { Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { Kit } from './kit';
import type { Applied, Fields } from './apply';

/** 4,000 characters of base64: the length of `sys_attachment_doc.data`. */
const CHUNK_BYTES = 3000;
const PART_BYTES = 250 * CHUNK_BYTES;

async function* partsOf(
  content: AsyncIterable<Buffer>,
): AsyncGenerator<{ bytes: Buffer; isLast: boolean }> {
  let pending = Buffer.alloc(0);
  for await (const bytes of content) {
    pending = Buffer.concat([pending, bytes]);
    for (; pending.length > PART_BYTES; pending = pending.subarray(PART_BYTES)) {
      yield { bytes: pending.subarray(0, PART_BYTES), isLast: false };
    }
  }
  yield { bytes: pending, isLast: true };
}

/** Stores an attachment under its own sys_id, a part at a time. `open` is called twice. */
export async function uploadAttachment(
  kit: Kit,
  given: Fields,
  open: () => Readable,
): Promise<Applied> {
  const digest = createHash('sha256');
  for await (const bytes of open()) digest.update(bytes as Buffer);
  const sha256 = digest.digest('hex');
  if (given.hash && given.hash.toLowerCase() !== sha256) {
    return {
      outcome: 'failed',
      cause: 'The file does not have the SHA-256 hash that its row records.',
    };
  }

  const values: Fields = { compressed: 'true', ...given };
  // A failure in the pipeline surfaces in the loop below.
  const stored = values.compressed === 'true' ? pipeline(open(), createGzip(), () => {}) : open();
  let position = 0;
  for await (const { bytes, isLast } of partsOf(stored)) {
    const chunks = Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, index) =>
      bytes.toString('base64', index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
    );
    const part = { values, sha256, position, chunks, isLast };
    const answer = await kit.post<Applied | { outcome: 'continue' }>('attachment', () => part);
    if (answer.outcome !== 'continue') return answer;
    position += chunks.length;
  }
  throw new Error('The instance kit asked for more of a file than there is.');
}
