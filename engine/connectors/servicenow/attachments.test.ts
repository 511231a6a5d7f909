import { randomBytes } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect, listen, openInstance } from '@/testing/servicenow';

async function download(source, id) {
  const folder = await mkdtemp(join(tmpdir(), 'attachment-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await source.downloadAttachment(id, join(folder, 'file'));
  return readFile(join(folder, 'file'));
}

test.each([
  ['random bytes', randomBytes(300_000), 'application/octet-stream'],
  ['an empty file', Buffer.alloc(0), 'text/plain'],
  ['a page about hibernating', Buffer.from('<html>instance-hibernating-page</html>'), 'text/html'],
])('%s arrives whole through trouble', async (_, content, contentType) => {
  const { sandbox, data, source, readable } = await openInstance();
  const { sys_id } = data.attach('incident', readable('incident')[0], {
    name: 'a',
    content,
    contentType,
  });
  for (const fault of ['timeoutError', 'html502', 'dropConnection', 'empty202'])
    sandbox.failNext(fault);
  expect((await download(source, sys_id)).equals(content)).toBe(true);
});

test('a sign-in page is not saved, and a broken transfer starts again', async () => {
  const headers = { 'x-attachment-metadata': '{}' };
  const answers = [
    (response) => response.end('<html>Sign in</html>'),
    (response) =>
      response.writeHead(200, headers).write('a longer false start', () => response.destroy()),
    (response) => response.writeHead(200, headers).end('whole'),
  ];
  const url = await listen((_, response) => answers.shift()(response));
  expect(String(await download(connect({ url }).source, 'id'))).toBe('whole');
});

test('a missing attachment is not found', async () => {
  const { source } = await openInstance();
  await expect(download(source, 'gone')).rejects.toMatchObject({ code: 'not_found' });
});

test('a file that cannot be written fails at once, as this machine’s fault', async () => {
  const { sandbox, data, source, readable } = await openInstance();
  const upload = { name: 'a', content: randomBytes(2 ** 20) };
  const { sys_id } = data.attach('incident', readable('incident')[0], upload);
  const saving = source.downloadAttachment(sys_id, join(tmpdir(), crypto.randomUUID(), 'file'));
  await expect(saving).rejects.toMatchObject({ code: 'ENOENT' });
  expect(sandbox.stats().requests).toBe(1);
});
