import { gunzipSync } from 'node:zlib';
import type { Instance } from './instance';

/** An attachment's bytes: those that were uploaded, or those in the chunks that a script wrote. */
export function contentOf(instance: Instance, id: string): Buffer {
  const uploaded = instance.files.get(id);
  if (uploaded) return uploaded;
  const chunks = instance
    .table('sys_attachment_doc')
    .lookUp('sys_attachment', id)
    .sort((a, b) => Number(a.get('position')) - Number(b.get('position')))
    .map((chunk) => Buffer.from(chunk.get('data'), 'base64'));
  const isCompressed = instance.table('sys_attachment').find(id)?.get('compressed') === 'true';
  return isCompressed ? gunzipSync(Buffer.concat(chunks)) : Buffer.concat(chunks);
}
