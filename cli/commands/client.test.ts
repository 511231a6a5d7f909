import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lockFile } from '@/cli/data-dir';
import { installed } from '@/engine/installation';
import { createFolder, shareline, startCommand, startServer } from '@/testing/command';
import { createDatabase, sql } from '@/testing/databases';

const { folder, remove } = createFolder();
const dataDir = path.join(folder, 'data');
const env = {};
let server;

const configuration = `
connections:
  - { name: shop, type: postgres, url: "\${SHOP_URL}" }
  - { name: warehouse, type: postgres, url: "\${WAREHOUSE_URL}" }
queues:
  - { name: to-warehouse, target: warehouse }
shares:
  - { name: items, kind: bulk, source: shop, table: item, queue: to-warehouse }
  - { name: notes, kind: bulk, source: shop, table: note, queue: to-warehouse }
`;

const command = (...args) => shareline([...args, '--data-dir', dataDir], { env, cwd: folder });

function apply(yaml, ...args) {
  writeFileSync(path.join(folder, 'config.yaml'), yaml);
  return command('apply', 'config.yaml', ...args);
}

const shareOf = (name, table = 'item') => `
  - name: ${name}
    kind: bulk
    source: shop
    queue: to-warehouse
    table: ${table}
    targetTable: ${name}`;

beforeAll(async () => {
  Object.assign(env, { SHOP_URL: await createDatabase(), WAREHOUSE_URL: await createDatabase() });
  await sql(
    env.SHOP_URL,
    `CREATE TABLE item (id int PRIMARY KEY, name text);
     INSERT INTO item SELECT n, 'Item ' || n FROM generate_series(1, 1200) n;
     CREATE TABLE note (id int PRIMARY KEY, body text);
     INSERT INTO note VALUES (1, 'kept'), (2, 'refused')`,
  );
  server = await startServer(dataDir);
  expect(await apply(configuration)).toMatchObject({ code: 0, stderr: '' });
});

afterAll(async () => {
  await server?.stop();
  remove();
});

describe('apply and export', () => {
  const exported = async () => (await command('export')).stdout;

  test('a dry run shows the change without making it', async () => {
    const { code, stdout } = await apply(`shares:${shareOf('trial')}`, '--dry-run');
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^share trial: would be created\n/)]);
    expect(await exported()).not.toContain('trial');
  });

  test('a file saved with a byte order mark and CRLF is the same file', async () => {
    const { code, stdout } = await apply(`\uFEFF${configuration.replaceAll('\n', '\r\n')}`);
    expect(code).toBe(0);
    expect(stdout.match(/: unchanged$/gm)).toHaveLength(5);
  });

  test('applying an export changes nothing', async () => {
    const before = await exported();
    expect(before).toContain('name: items');
    const { code, stdout } = await apply(before);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^(.+: unchanged\n)+$/);
  });

  test.each([
    ['bad YAML', 'shares:\n\t- name: x', /^config\.yaml:2:1: .*tab/],
    ['an unset variable', 'queues:\n  - name: ${NOT_SET}', /^config\.yaml:2:11: .*NOT_SET/],
    [
      'an unknown table',
      `shares:${shareOf('good')}${shareOf('bad', 'iten')}`,
      /^config\.yaml:12:5: .*iten/,
    ],
  ])('%s is reported at its place, and changes nothing', async (_, yaml, message) => {
    const before = await exported();
    expect(await apply(yaml)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(await exported()).toBe(before);
  });

  test('a missing file is named', async () => {
    const { code, stderr } = await command('apply', 'absent.yaml');
    expect([code, stderr]).toEqual([1, expect.stringContaining('Cannot read absent.yaml')]);
  });
});

describe('run', () => {
  const nothing = { read: 0, written: 0, unchanged: 0, skipped: 0, failed: 0 };

  /** Starts a run that a paused queue holds back, and returns the waiting command. */
  async function heldRun(name) {
    await apply(`shares:${shareOf(name)}`);
    await server.api('POST /queues/:name/pause', { name: 'to-warehouse' });
    onTestFinished(release);
    const waiting = startCommand(['run', name, '--json', '--data-dir', dataDir]);
    onTestFinished(() => waiting.stop());
    await waiting.printed(/The queue to-warehouse is paused/);
    const [, id] = await waiting.printed(/Run (\d+) of/);
    return { ...waiting, id: Number(id) };
  }

  const release = () => server.api('POST /queues/:name/resume', { name: 'to-warehouse' });

  test('copies the rows, and prints one JSON object or one line', async () => {
    const first = await command('run', 'items', '--json');
    expect(first.code).toBe(0);
    expect(JSON.parse(first.stdout)).toEqual({
      ...nothing,
      status: 'completed',
      read: 1200,
      written: 1200,
      error: null,
    });
    expect(await sql(env.WAREHOUSE_URL, 'SELECT count(*)::int FROM item')).toEqual([
      { count: 1200 },
    ]);

    const second = await command('run', 'items');
    expect(second.stdout).toMatch(
      /^Run \d+ completed: 1,200 read, 0 written, 1,200 unchanged\.\n$/,
    );
  });

  test.runIf(process.platform === 'linux')('shows a progress bar on a terminal', async () => {
    await apply(`shares:${shareOf('shown')}`);
    const line = 'stty columns 100; "$NODE" "$MAIN" run shown --data-dir data';
    const { stdout } = await promisify(execFile)('script', ['-qec', line, '/dev/null'], {
      cwd: folder,
      env: { PATH: process.env.PATH, NODE: process.execPath, MAIN: installed('dist/cli/main.js') },
    });
    expect(stdout).toMatch(/█{30} item +1,200 of 1,200[^]*completed: 1,200 read/);
  });

  test('fails when a record does', async () => {
    await sql(
      env.WAREHOUSE_URL,
      "CREATE TABLE note (id int PRIMARY KEY, body text CHECK (body <> 'refused'))",
    );
    const { code, stdout } = await command('run', 'notes', '--json');
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      status: 'incomplete',
      read: 2,
      written: 1,
      failed: 1,
    });
  });

  test.each([
    ['no such share', ['absent', '--data-dir', dataDir], 'There is no share named'],
    ['an empty name', ['', '--data-dir', dataDir], 'There is no share named "".'],
    ['no server', ['items', '--data-dir', folder], 'No Shareline of yours is running'],
  ])('with %s it still prints the object', async (_, args, message) => {
    const { code, stdout } = await shareline(['run', ...args, '--json']);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toEqual({
      ...nothing,
      status: 'failed',
      error: expect.stringContaining(message),
    });
  });

  test('waits through the death of the console, and then of the whole server', async () => {
    const waiting = await heldRun('patient');
    process.kill(Number(readFileSync(lockFile(dataDir, 'console'), 'utf8')), 'SIGKILL');
    await waiting.printed(/not answering[^]*is paused/);
    await server.stop();
    server = await startServer(dataDir);
    await release();

    const { code, stdout } = await waiting.ended;
    expect([code, JSON.parse(stdout).written]).toEqual([0, 1200]);
  });

  test('Ctrl-C stops the waiting and leaves the run going', async () => {
    const { id, stop } = await heldRun('abandoned');
    const { code, stdout } = await stop('SIGINT');
    expect([code, JSON.parse(stdout).error]).toEqual([
      130,
      expect.stringContaining('was not cancelled'),
    ]);
    await release();
    expect((await server.api('GET /runs/:id', { id, wait: 30_000 })).status).toBe('completed');
  });

  test('a cancelled run is reported as such', async () => {
    const { id, ended } = await heldRun('unwanted');
    await server.api('POST /runs/:id/cancel', { id });
    const { code, stdout } = await ended;
    expect([code, JSON.parse(stdout).status]).toEqual([1, 'cancelled']);
  });
});

describe('a remote server', () => {
  test('needs a valid token', async () => {
    const remote = (token) =>
      shareline(['export', '--url', server.url], { env: { SHARELINE_TOKEN: token } });
    const { token } = JSON.parse(readFileSync(path.join(dataDir, 'server.json'), 'utf8'));
    expect(await remote(token)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('name: items'),
    });
    expect(await remote('wrong')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('token'),
    });
    expect((await remote('')).stderr).toContain('An API token is needed');
  });

  test('in the environment gives way to a typed --data-dir', async () => {
    const { code } = await shareline(['export', '--data-dir', dataDir], {
      env: { SHARELINE_URL: server.url },
    });
    expect(code).toBe(0);
  });
});
