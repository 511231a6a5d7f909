import type { Instance } from '@/sandbox/data/instance';
import { cycle, mix } from '@/sandbox/data/random';
import type { Row } from '@/sandbox/data/table';
import { stamp } from '@/sandbox/data/time';
import { attachFile } from '@/sandbox/data/writes';
import type { Seeder, SeederFactory } from './seeder';
import { notes } from './words';

/** How many incidents have history, however many there are. */
const mostWithHistory = 2000;

/** Journals, audit rows and attachments for incidents spread evenly over the key space. */
export function seedHistory(instance: Instance, seeder: SeederFactory, incident: Seeder): void {
  const covered = Math.min(incident.count, mostWithHistory);
  const owner = (n: number) => Math.floor(((n % covered) * incident.count) / covered);
  const ownerId = (n: number) => incident.id(owner(n));
  const isSecond = (n: number) => n >= covered;
  const written = (n: number) => stamp(incident.created(owner(n)) + (isSecond(n) ? 240 : 120));

  const journal = seeder('sys_journal_field', Math.floor(covered * 1.5));
  journal.fill({
    name: () => 'incident',
    element: (n) => (isSecond(n) ? 'work_notes' : 'comments'),
    element_id: ownerId,
    value: journal.pick('note', notes),
    sys_created_on: written,
  });

  seeder('sys_audit', covered * 2).fill({
    tablename: () => 'incident',
    documentkey: ownerId,
    fieldname: (n) => (isSecond(n) ? 'state' : 'urgency'),
    oldvalue: (n) => (isSecond(n) ? '1' : '3'),
    newvalue: () => '2',
    user: () => 'itil',
    record_checkpoint: (n) => (isSecond(n) ? '2' : '1'),
    sys_created_on: written,
    sys_created_by: () => 'itil',
  });

  const attachment = seeder('sys_attachment', Math.ceil(covered / 20));
  const { rows } = instance.table('incident');
  for (let n = 0; n < attachment.count; n++) {
    const at = written(n * 20);
    const values = { sys_id: attachment.id(n), sys_created_on: at, sys_updated_on: at };
    attachFile(instance, rows[owner(n * 20)] as Row, sampleFile(n), { user: 'itil', values });
  }
}

function sampleFile(n: number) {
  const noise = () => Buffer.from(Uint32Array.from({ length: 5000 }, (_, at) => mix(at, n)).buffer);
  const log = `Attempt ${n}: connection refused\r\n`.repeat(40);
  return cycle(
    [
      () => ({ name: 'error.log', contentType: 'text/plain', content: log }),
      () => ({ name: 'memory dump.bin', content: noise() }),
      () => ({ name: 'résumé 📎.json', contentType: 'application/json', content: '{"ok":false}' }),
      () => ({ name: 'page.html', contentType: 'text/html', content: '<html>Saved page</html>' }),
      () => ({ name: 'empty.txt', contentType: 'text/plain', content: '' }),
    ],
    n,
  )();
}
