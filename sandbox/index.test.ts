import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createFolder } from '@/testing/command';
import { basic, openSandbox } from '@/testing/sandbox';
import { spawnSandbox } from './process';

test('a seed decides the data, which is in key order and has awkward values', async () => {
  vi.setSystemTime('2026-03-11T20:00:00Z');
  onTestFinished(() => vi.useRealTimers());
  const incidents = async (seed) => (await openSandbox({ seed })).data.query('incident');
  const rows = await incidents(1);
  expect(await incidents(1)).toEqual(rows);
  expect(await incidents(2)).not.toEqual(rows);

  const keys = rows.map(({ sys_id }) => sys_id.toLowerCase());
  expect(keys).toEqual([...new Set(keys)].sort());
  expect(new Set(rows.map(({ number }) => number)).size).toBe(200);
  expect(rows.some(({ sys_id }) => /[A-F]/.test(sys_id))).toBe(true);
  for (const awkward of [/🔥/u, /\n/, /\t/, /\\/, /^.{161}/]) {
    expect(rows.some(({ short_description }) => awkward.test(short_description))).toBe(true);
  }
});

test('it holds a million incidents', async () => {
  const { call } = await openSandbox({ incidents: 1_000_000 });
  const response = await call('table/incident', {
    sysparm_query: 'sys_id>=c',
    sysparm_offset: 249_990,
  });
  expect(response.headers.get('x-total-count')).toBe('250000');
  expect((await response.json()).result).toHaveLength(10);
});

test('a state file keeps every write, and survives one that was cut short', async () => {
  const { folder, remove } = createFolder();
  onTestFinished(remove);
  const stateFile = path.join(folder, 'records.jsonl');
  const first = await openSandbox({ stateFile, activity: 1000 });
  const [deleted, kept] = first.data.query('incident');
  first.data.delete('incident', deleted.sys_id);
  const file = first.data.attach('incident', kept.sys_id, { name: 'a.txt', content: 'kept' });
  await vi.waitFor(() => expect(first.data.count('incident')).toBeGreaterThan(210), 30_000);
  await first.close();
  appendFileSync(stateFile, '{"table":"inci');

  // The second start compacts the file, and the third reads that.
  await (await openSandbox({ stateFile })).close();
  const { data } = await openSandbox({ stateFile, incidents: 5 });
  for (const table of ['task', 'incident', 'sys_audit', 'sys_audit_delete', 'sys_attachment']) {
    expect(data.query(table), table).toEqual(first.data.query(table));
  }
  expect(data.attachmentContent(file.sys_id).toString()).toBe('kept');
  expect(data.insert('incident').number).toBe(first.data.insert('incident').number);
});

test('as a process, it is steered through a control endpoint that needs its token', async () => {
  const sandbox = await spawnSandbox(['--incidents', '7', '--faults', '{html503: 1}']);
  onTestFinished(() => sandbox.close());
  const headers = basic(sandbox.credentials.admin);
  const get = (path) => fetch(sandbox.url + path, { headers });
  expect((await get('/api/now/table/incident')).status).toBe(503);
  await sandbox.setFaults({});
  expect((await get('/api/now/table/incident')).headers.get('x-total-count')).toBe('7');
  expect(await sandbox.stats()).toMatchObject({ requests: 2, rows: 7, faults: { html503: 1 } });
  expect((await get('/sandbox/stats')).status).toBe(401);
  await expect(sandbox.setFaults({ html504: 1 })).rejects.toThrow('html504');
  await expect(spawnSandbox(['--incidents', 'many'])).rejects.toThrow('--incidents');
});
