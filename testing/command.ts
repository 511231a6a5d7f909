import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createClient } from '@/api/client';
import { readLocalServer } from '@/cli/data-dir';
import { installed } from '@/engine/installation';

/** Settings in the developer's shell must not lead a test to a real server. */
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(DATABASE_URL|REDIS_URL|SHARELINE_)/.test(name),
  ),
);

/** Starts the built `shareline` command. */
export function startCommand(
  args,
  { env = {}, main = installed('dist/cli/main.js'), ...options } = {},
) {
  const child = spawn(process.execPath, [main, ...args], {
    env: { ...inherited, ...env },
    ...options,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  const everything = () => output.stdout + output.stderr;

  /** Waits until it has printed this, and returns the match. */
  function printed(pattern) {
    return new Promise((resolve, reject) => {
      const check = () => pattern.test(everything()) && resolve(pattern.exec(everything()));
      child.stdout.on('data', check);
      child.stderr.on('data', check);
      check();
      ended.then(() => reject(new Error(`It ended without printing ${pattern}:\n${everything()}`)));
    });
  }

  function stop(signal = 'SIGTERM') {
    child.kill(signal);
    return ended;
  }

  return { child, output, ended, printed, stop };
}

/** Runs the built command to its end: `{ code, stdout, stderr }`. */
export function shareline(args, options = {}) {
  return startCommand(args, options).ended;
}

export function createFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), 'shareline-test-'));
  return { folder, remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }) };
}

/** Runs `shareline up` on a free port, and waits until it is ready. `api` acts as an admin. */
export async function startServer(dataDir, args = [], options = {}) {
  const command = startCommand(['up', '--data-dir', dataDir, '--port', '0', ...args], options);
  await command.printed(/Shareline is ready/);
  const { url, token, environment } = readLocalServer(dataDir);
  const setupLink = /http\S+\/setup\S+/.exec(command.output.stdout)?.[0];
  return { ...command, dataDir, url, environment, setupLink, api: createClient({ url, token }) };
}
