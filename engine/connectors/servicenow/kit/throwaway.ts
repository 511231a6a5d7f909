import { createHash, randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { ATTACHMENT_TABLE, JOURNAL_TABLE } from '@/engine/connectors/servicenow/protected-tables';
import type { Key, Table } from '@/engine/data/table';
import { explain, SharelineError } from '@/engine/errors';
import { type Applied, applyRows, causeOf } from './apply';
import type { Kit } from './kit';
import { uploadAttachment } from './upload';

const LABEL = 'Shareline rehearsal';
/** Long ago, so that a restore which stamps the present is noticed. */
const CREATED = { sys_created_on: '2001-02-03 04:05:06', sys_created_by: 'shareline' };
const UPDATED = {
  sys_updated_on: '2002-03-04 05:06:07',
  sys_updated_by: 'shareline',
  sys_mod_count: '2',
};
/** Every byte, so that content which is treated as text is noticed. */
const CONTENT = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

const newId = () => randomBytes(16).toString('hex');

function check(table: string, [applied]: Applied[]): void {
  const cause = applied && causeOf(applied);
  if (cause)
    throw new SharelineError(
      'unsupported',
      `A throwaway row could not be made in ${table}. ${cause}`,
    );
}

/** A record with an attachment and, where the table has a journal, an entry in it. */
export async function createThrowaway(kit: Kit, table: Table): Promise<Key> {
  const id = newId();
  try {
    await createWithId(kit, table, id);
    return [id];
  } catch (cause) {
    throw new SharelineError('unsupported', explain(cause), {
      remedy: `If ${table.name} ${id} exists, delete it by hand.`,
      cause,
    });
  }
}

async function createWithId(kit: Kit, { name, columns }: Table, sys_id: string): Promise<void> {
  const wanted = {
    sys_id,
    name: LABEL,
    short_description: LABEL,
    active: 'false',
    ...CREATED,
    ...UPDATED,
  };
  const fields = Object.entries(wanted).filter(([field]) =>
    columns.some(({ name }) => name === field),
  );
  check(name, await applyRows(kit, name, [Object.fromEntries(fields)]));

  const element = columns.find(({ native }) => native?.type === 'journal_input')?.name;
  if (element) {
    const entry = {
      sys_id: newId(),
      name,
      element,
      element_id: sys_id,
      value: `${LABEL} ✓`,
      ...CREATED,
    };
    check(JOURNAL_TABLE, await applyRows(kit, JOURNAL_TABLE, [entry]));
  }
  const attachment = {
    sys_id: newId(),
    table_name: name,
    table_sys_id: sys_id,
    file_name: 'rehearsal.bin',
    content_type: 'application/octet-stream',
    size_bytes: String(CONTENT.length),
    hash: createHash('sha256').update(CONTENT).digest('hex'),
    state: 'available',
    ...CREATED,
    ...UPDATED,
  };
  check(ATTACHMENT_TABLE, [await uploadAttachment(kit, attachment, () => Readable.from(CONTENT))]);
}
