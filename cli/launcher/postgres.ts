import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import pg from 'pg';
import { lockFile } from '@/cli/data-dir';
import { SharelineError } from '@/engine/errors';
import { keptSecret } from './claim';
import { keptPort, loopback } from './ports';
import { findPostgres } from './postgres-programs';
import type { Stack } from './stack';
import { isRoot } from './system-packages';
import { bareEnvironment, endLeftover } from './tether';

interface Home {
  /** The folder that holds the cluster, as we see it. */
  ours: string;
  /** The same folder, as PostgreSQL can reach it. */
  theirs: string;
  descriptor: number;
  account?: { uid: number; gid: number };
}

const invalidPassword = '28P01';
const locale = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
const env = { ...bareEnvironment, LC_ALL: locale, TZ: 'UTC' };

/** Runs a PostgreSQL of our own in the data folder, and returns its URL. */
export async function startPostgres(
  stack: Stack,
  dataDir: string,
  extraSettings: Record<string, string | number> = {},
): Promise<string> {
  const lock = lockFile(dataDir, 'postgres');
  await endLeftover(lock, 'SIGINT');
  const home = openHome(path.join(dataDir, 'postgres'));
  stack.defer(() => fs.closeSync(home.descriptor));

  const versionFile = path.join(home.ours, 'data/PG_VERSION');
  const version = fs.existsSync(versionFile) ? Number(fs.readFileSync(versionFile)) : undefined;
  const programs = await findPostgres(version);
  const passwordFile = path.join(dataDir, 'postgres.password');
  const password = keptSecret(passwordFile);
  if (!version) createCluster(programs, home, password);

  const port = await keptPort(path.join(dataDir, 'postgres.port'));
  const urlOf = (database: string) =>
    `postgres://shareline:${password}@${loopback}:${port}/${database}?sslmode=disable`;
  const settings = {
    listen_addresses: loopback,
    port,
    unix_socket_directories: '',
    max_connections: 200,
    log_checkpoints: 'off',
    // A failed statement's text and detail may hold users' records.
    log_min_error_statement: 'panic',
    log_error_verbosity: 'terse',
    ...extraSettings,
  };
  await stack.start({
    title: 'PostgreSQL',
    lockFile: lock,
    logFile: path.join(dataDir, 'postgres.log'),
    program: {
      command: path.join(programs, 'postgres'),
      args: [
        ...['-D', path.join(home.theirs, 'data')],
        ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`),
      ],
      stopSignal: 'SIGINT',
      env,
      cwd: '/',
      folder: home.descriptor,
      ...home.account,
    },
    // Our lock proves that no server is running, whoever has the pid in this file by now.
    prepare: () => fs.rmSync(path.join(home.ours, 'data/postmaster.pid'), { force: true }),
    probe: () => ensureDatabase(urlOf('postgres'), passwordFile),
  });
  return urlOf('shareline');
}

/**
 * PostgreSQL refuses root, and the account that it gets instead may not pass through the data
 * folder's parents. So it is handed the folder already open, and no permission has to change.
 */
function openHome(folder: string): Home {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const descriptor = fs.openSync(folder, 'r');
  if (!isRoot) return { ours: folder, theirs: folder, descriptor };

  const name = spawnSync('id', ['postgres']).status === 0 ? 'postgres' : 'nobody';
  const id = (flag: string) => Number(execFileSync('id', [flag, name]));
  const account = { uid: id('-u'), gid: id('-g') };
  if (fs.fstatSync(descriptor).uid !== account.uid) handOver(folder, account);
  const theirs = process.platform === 'linux' ? '/proc/self/fd/3' : folder;
  return { ours: folder, theirs, descriptor, account };
}

function handOver(folder: string, { uid, gid }: NonNullable<Home['account']>): void {
  execFileSync('chown', ['-RH', `${uid}:${gid}`, folder]);
}

/** It is made aside and then moved into place, so an interrupted start leaves no half cluster. */
function createCluster(programs: string, home: Home, password: string): void {
  const staging = fs.mkdtempSync(path.join(home.ours, 'new-'));
  const theirStaging = path.join(home.theirs, path.basename(staging));
  try {
    fs.writeFileSync(path.join(staging, 'password'), password);
    if (home.account) handOver(staging, home.account);
    const { status, stderr, error } = spawnSync(
      path.join(programs, 'initdb'),
      [
        `--pgdata=${theirStaging}/data`,
        `--pwfile=${theirStaging}/password`,
        '--username=shareline',
        '--auth=scram-sha-256',
        '--encoding=UTF8',
        `--locale=${locale}`,
      ],
      { env, cwd: '/', stdio: ['ignore', 'ignore', 'pipe', home.descriptor], ...home.account },
    );
    if (status !== 0) {
      const cause = error?.message ?? String(stderr);
      throw new SharelineError('internal', `PostgreSQL could not set up ${home.ours}.\n${cause}`);
    }
    fs.renameSync(path.join(staging, 'data'), path.join(home.ours, 'data'));
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

async function ensureDatabase(connectionString: string, passwordFile: string): Promise<void> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 });
  try {
    await client.connect();
    const { rowCount } = await client.query("SELECT FROM pg_database WHERE datname = 'shareline'");
    if (!rowCount) await client.query('CREATE DATABASE shareline');
  } catch (error) {
    if (!(error instanceof pg.DatabaseError && error.code === invalidPassword)) throw error;
    throw new SharelineError('conflict', `PostgreSQL refused the password in ${passwordFile}.`, {
      remedy: 'Restore that file from the same backup as the postgres folder.',
    });
  } finally {
    await client.end();
  }
}
