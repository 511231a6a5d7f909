import { expect, onTestFinished, test } from 'vitest';
import { startSandbox } from '@/sandbox';
import { withArchives } from '@/testing/archives';
import { installKit } from '@/testing/kit';
import { fromInstance } from '@/testing/runs';

async function betweenInstances() {
  const runner = await fromInstance({ incidents: 8 });
  const other = await startSandbox({ incidents: 1, seed: 2 });
  onTestFinished(() => other.close());
  await runner.apply({
    connections: [{ name: 'other', type: 'servicenow', url: other.url, ...other.credentials.sync }],
    queues: [{ name: 'across', target: 'other' }],
  });
  const share = (settings = {}) =>
    runner.run({ table: 'incident', queue: 'across', journals: true, ...settings });
  const copies = () =>
    runner.data.query('incident').flatMap(({ sys_id }) => other.data.get('incident', sys_id) ?? []);
  return { ...runner, other, share, copies };
}

test('a share into an instance without the kit writes nothing until it has consent', async () => {
  const { share, copies, data } = await betweenInstances();
  const refused = await share();
  expect(refused.status).toBe('failed');
  expect(JSON.stringify(refused)).toContain('mail may be sent');
  expect(JSON.stringify(await share({ acceptLosses: true, audit: true }))).toContain(
    'Turn audit rows off',
  );
  expect(copies()).toEqual([]);

  expect(await share({ acceptLosses: true })).toMatchObject({ status: 'completed' });
  const numbers = (records) => records.map(({ number }) => number);
  expect(numbers(copies())).toEqual(numbers(data.query('incident')));
});

test('a share into an instance with the kit needs no consent, and keeps every field', async () => {
  const { share, copies, data, other } = await betweenInstances();
  installKit(other.data, ['incident']);
  expect(await share()).toMatchObject({ status: 'completed' });
  expect(copies()).toEqual(data.query('incident'));
});

test('a restore without the kit brings journals and attachments back once', async () => {
  const { data, archive, restore } = withArchives(await fromInstance({ incidents: 3 }));
  const { sys_id } = data.insert('incident', { short_description: 'Gone', comments: 'Hello' });
  data.attach('incident', sys_id, { name: 'note.txt', content: 'Größe' });
  data.update('incident', sys_id, { description: 'Audited' });
  await archive({
    table: 'incident',
    condition: 'short_description=Gone',
    journals: true,
    attachments: true,
    audit: true,
  });
  const journal = () => data.query('sys_journal_field', `element_id=${sys_id}`);
  for (const entry of journal()) data.delete('sys_journal_field', entry.sys_id);
  data.delete('incident', sys_id);

  for (const overwrite of [false, false, true]) {
    expect(await restore({ acceptLosses: true, overwrite })).toMatchObject({ status: 'completed' });
    expect(data.get('incident', sys_id)).toMatchObject({ description: 'Audited' });
    expect(journal()).toMatchObject([{ element: 'comments', value: 'Hello' }]);
    const files = data.query('sys_attachment', `table_sys_id=${sys_id}`);
    expect(files.map((file) => String(data.attachmentContent(file.sys_id)))).toEqual(['Größe']);
  }
});
