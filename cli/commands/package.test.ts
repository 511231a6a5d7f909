import { execFile } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { installed } from '@/engine/installation';
import { createFolder, shareline, startServer } from '@/testing/command';

const npm = (args, cwd) => promisify(execFile)('npm', [...args, '--silent'], { cwd });

test('the package has no dependencies, which a global install from git would lose', () => {
  const { dependencies } = JSON.parse(readFileSync(installed('package.json'), 'utf8'));
  expect(dependencies, 'The build bundles libraries: use npm install -D').toBeUndefined();
});

test('packed and installed elsewhere, it runs the demo for an ordinary user', async () => {
  const { folder, remove } = createFolder();
  onTestFinished(remove);
  const { stdout } = await npm(
    ['pack', '--ignore-scripts', '--pack-destination', folder],
    installed(),
  );
  await npm(['install', '--global', '--offline', '--prefix', folder, `./${stdout.trim()}`], folder);

  // Under root, `nobody` runs it and so cannot write to the installation.
  const user = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  const home = path.join(folder, 'home');
  mkdirSync(home);
  chmodSync(home, 0o777);
  chmodSync(folder, 0o755);
  const options = { ...user, cwd: home, main: path.join(folder, 'bin/shareline') };
  const server = await startServer(path.join(home, '.shareline'), ['--demo'], options);
  onTestFinished(() => server.stop());

  const page = await (await fetch(server.setupLink)).text();
  const [stylesheet] = /\/_next\/static\/[^"]+\.css/.exec(page);
  expect((await fetch(server.url + stylesheet)).status).toBe(200);

  const outcome = JSON.parse(
    (await shareline(['run', 'demo-incidents', '--json'], options)).stdout,
  );
  expect(outcome).toMatchObject({ status: 'completed', failed: 0 });
  expect(outcome.written).toBeGreaterThan(2900);
});
