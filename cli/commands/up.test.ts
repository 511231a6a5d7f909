import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lockFile, serverFile } from '@/cli/data-dir';
import { loopback } from '@/cli/launcher/ports';
import { isLocked } from '@/cli/lock';
import { liveWorkers } from '@/engine/runs/workers';
import { createFolder, shareline, startCommand, startServer } from '@/testing/command';
import { sql } from '@/testing/databases';
import { createTestEngine } from '@/testing/engine';

const services = ['postgres', 'redis', 'worker', 'console'];
const patiently = { timeout: 60_000, interval: 100 };
const admin = {
  name: 'Test admin',
  email: 'admin@example.com',
  password: 'a-long-test-passphrase',
  role: 'admin',
};

/** Inside a folder that only its owner can enter, with a space, and too long for a Unix socket. */
function newDataDir() {
  const { folder, remove } = createFolder();
  onTestFinished(remove);
  return path.join(folder, 'my data', 'd'.repeat(110));
}

async function up(dataDir, args = [], options = {}) {
  const server = await startServer(dataDir, args, options);
  onTestFinished(() => server.stop());
  return server;
}

const pidOf = (dataDir, service) => Number(fs.readFileSync(lockFile(dataDir, service), 'utf8'));
const living = (dataDir) => services.filter((service) => isLocked(lockFile(dataDir, service)));
const emails = async (server) => (await server.api('GET /users')).map(({ email }) => email);

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe('a first start', () => {
  test('offers a set-up link, stops whole on Ctrl-C, and keeps its data', async () => {
    const dataDir = newDataDir();
    const first = await up(dataDir);
    const token = new URL(first.setupLink).searchParams.get('token');
    await first.api('POST /setup', {
      token,
      name: admin.name,
      email: admin.email,
      password: admin.password,
    });
    const pids = services.map((service) => pidOf(dataDir, service));
    expect(pids.filter(isRunning)).toHaveLength(services.length);

    expect(await first.stop('SIGINT')).toMatchObject({ code: 0, stderr: '' });
    expect(pids.filter(isRunning)).toEqual([]);

    const second = await up(dataDir);
    expect(second.setupLink).toBeUndefined();
    expect(second.environment).toEqual(first.environment);
    expect(await emails(second)).toEqual([admin.email]);
  });

  test('is closed to other users, and to a second start', async () => {
    const dataDir = newDataDir();
    const server = await up(dataDir);
    const mode = (file) => fs.statSync(path.resolve(dataDir, file)).mode & 0o777;
    expect([mode('../..'), mode('.'), mode('key'), mode('server.json')]).toEqual([
      0o700, 0o700, 0o600, 0o600,
    ]);

    const { DATABASE_URL, REDIS_URL } = server.environment;
    expect(await sql(DATABASE_URL, 'SHOW server_encoding')).toEqual([{ server_encoding: 'UTF8' }]);
    const guess = Object.assign(new URL(DATABASE_URL), { password: 'wrong' });
    await expect(sql(guess.href, 'SELECT 1')).rejects.toThrow('password authentication failed');
    const redis = new Redis(Number(new URL(REDIS_URL).port), loopback, {
      enableReadyCheck: false,
      protocol: 2,
    });
    onTestFinished(() => redis.disconnect());
    await expect(redis.on('error', () => {}).get('anything')).rejects.toThrow('NOAUTH');

    const second = await shareline(['up', '--data-dir', dataDir, '--port', '0']);
    expect(second.code).toBe(1);
    expect(second.stderr).toContain(
      `already running from ${dataDir}, as process ${server.child.pid}`,
    );
    expect(await emails(server)).toEqual([]);
  });

  test('can be interrupted, and then made again', async () => {
    const dataDir = newDataDir();
    for (const signal of ['SIGKILL', 'SIGTERM']) {
      const command = startCommand(['up', '--data-dir', dataDir, '--port', '0']);
      await command.printed(/Starting Shareline/);
      expect((await command.stop(signal)).code).toBe(signal === 'SIGKILL' ? null : 0);
    }
    expect(await emails(await up(dataDir))).toEqual([]);
  });
});

describe('after kill -9', () => {
  test('of any one service, that service is started again', async () => {
    const server = await up(newDataDir());
    await server.api('POST /users', admin);
    for (const service of services) {
      const killed = pidOf(server.dataDir, service);
      process.kill(killed, 'SIGKILL');
      await expect.poll(() => pidOf(server.dataDir, service), patiently).not.toBeOneOf([0, killed]);
    }
    await expect.poll(() => server.api('GET /health'), patiently).toEqual({ status: 'ok' });
    expect(await emails(server)).toEqual([admin.email]);
  });

  test('of the launcher, the rest stops by itself and commands find no server', async () => {
    const server = await up(newDataDir());
    expect(living(server.dataDir)).toEqual(services);
    await server.stop('SIGKILL');
    await expect.poll(() => living(server.dataDir), patiently).toEqual([]);

    expect(fs.existsSync(serverFile(server.dataDir))).toBe(true);
    const { code, stderr } = await shareline(['export', '--data-dir', server.dataDir]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining('No Shareline of yours is running'),
    ]);
  });

  test('of everything, a start recovers and spares a process that has an old pid', async () => {
    const first = await up(newDataDir());
    const { dataDir } = first;
    await first.api('POST /users', admin);
    // Stopped first, so that it restarts nothing.
    first.child.kill('SIGSTOP');
    for (const service of services) process.kill(-pidOf(dataDir, service), 'SIGKILL');
    await first.stop('SIGKILL');

    const pidFile = path.join(dataDir, 'postgres/data/postmaster.pid');
    const { uid } = fs.statSync(pidFile);
    const bystander = spawn('sleep', ['600'], { detached: true, stdio: 'ignore', cwd: '/', uid });
    onTestFinished(() => bystander.kill());
    fs.writeFileSync(pidFile, fs.readFileSync(pidFile, 'utf8').replace(/^\d+/, bystander.pid));
    await expect.poll(() => living(dataDir), patiently).toEqual([]);
    for (const holder of [...services, 'launcher']) {
      fs.writeFileSync(lockFile(dataDir, holder), String(bystander.pid));
    }

    const second = await up(dataDir, ['--port', new URL(first.url).port]);
    expect(await emails(second)).toEqual([admin.email]);
    expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
  });

  test('of the launcher, a start ends the services that are frozen', async () => {
    const first = await up(newDataDir());
    // With its watcher frozen too, nothing else will end it.
    process.kill(-pidOf(first.dataDir, 'redis'), 'SIGSTOP');
    first.child.kill('SIGKILL');
    await once(first.child, 'exit');

    const second = await up(first.dataDir, ['--port', new URL(first.url).port]);
    expect(second.environment).toEqual(first.environment);
  });
});

test('uses the servers that the environment names, and so does a further worker', async () => {
  const { engine, environment: env } = await createTestEngine();
  onTestFinished(() => engine.close());
  const server = await up(newDataDir(), [], { env });
  expect(
    fs.readdirSync(server.dataDir).filter((name) => /^(postgres|redis|key)/.test(name)),
  ).toEqual([]);

  const workers = [
    startCommand(['worker', '--data-dir', newDataDir()], { env }),
    startCommand(['worker', '--data-dir', server.dataDir]),
  ];
  onTestFinished(() => Promise.all(workers.map((worker) => worker.stop())));
  await expect.poll(() => liveWorkers(engine.db), patiently).toHaveLength(3);
  for (const worker of workers) expect((await worker.stop()).code).toBe(0);
  expect(await liveWorkers(engine.db)).toHaveLength(1);
});

describe('a start that cannot work says why', () => {
  async function failure(args, env = {}) {
    const { code, stderr } = await shareline(
      ['up', '--data-dir', newDataDir(), '--port', '0', ...args],
      { env },
    );
    expect(code).toBe(1);
    return stderr;
  }

  test('a port in use', async () => {
    const other = net.createServer().listen(0, loopback);
    onTestFinished(() => other.close());
    await once(other, 'listening');
    const { port } = other.address();
    expect(await failure(['--port', String(port)])).toContain(`Port ${port} is already in use.`);
  });

  test.each([
    [['--port', '80a'], 'Expected a number from 0 to 65535.'],
    [['--host', ''], 'It is empty.'],
    [['--data-dir', import.meta.filename], `Cannot keep data in ${import.meta.filename}`],
  ])('%j', async (args, message) => {
    expect(await failure(args)).toContain(message);
  });

  test('data whose key is missing', async () => {
    const dataDir = newDataDir();
    await (await up(dataDir, [], { env: { SHARELINE_KEY: 'ab'.repeat(32) } })).stop();
    expect(await failure(['--data-dir', dataDir])).toContain(`${dataDir}/key, is missing.`);
  });

  test('a database that does not exist, without showing its password', async () => {
    const url = Object.assign(new URL(process.env.TEST_DATABASE_URL), { pathname: '/absent' });
    url.password ||= 'not-to-be-shown';
    const message = await failure([], { DATABASE_URL: url.href });
    expect(message).toContain(
      'Cannot use the server at DATABASE_URL: database "absent" does not exist.',
    );
    expect(message).not.toContain(url.password);
  });
});
