import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createFolder } from '@/testing/command';

let bin;

beforeEach(() => {
  const { folder, remove } = createFolder();
  bin = folder;
  vi.stubEnv('PATH', bin);
  return remove;
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Puts a package manager on the PATH that notes how it was called, and installs `widget` if it works. */
function provide(manager, { works = true } = {}) {
  const script = `#!/bin/sh\necho "${manager} $*" >> "${bin}/calls"\n${works ? `: > "${bin}/widget"` : 'exit 1'}\n`;
  writeFileSync(path.join(bin, manager), script, { mode: 0o755 });
}

const calls = () =>
  existsSync(`${bin}/calls`) ? readFileSync(`${bin}/calls`, 'utf8').trim().split('\n') : [];

async function wantWidgetAs(uid) {
  vi.spyOn(process, 'getuid').mockReturnValue(uid);
  vi.resetModules();
  const { findOrInstall, findProgram } = await import('./system-packages');
  return findOrInstall({
    title: 'Widget',
    apt: 'widget-server',
    brew: 'widget',
    alternative: 'do without',
    find: () => findProgram('widget'),
  });
}

test('root installs what is missing with apt, once', async () => {
  provide('apt-get');
  expect([await wantWidgetAs(0), await wantWidgetAs(0)]).toEqual([
    `${bin}/widget`,
    `${bin}/widget`,
  ]);
  expect(calls()).toEqual([
    'apt-get update',
    'apt-get install -y --no-install-recommends widget-server',
  ]);
});

test('Homebrew needs no sudo, so it is not asked about', async () => {
  provide('brew');
  expect(await wantWidgetAs(1000)).toBe(`${bin}/widget`);
  expect(calls()).toEqual(['brew install widget']);
});

test('with no terminal to ask on, sudo is not run and the command is printed', async () => {
  provide('apt-get');
  provide('sudo');
  await expect(wantWidgetAs(1000)).rejects.toMatchObject({
    message: 'Widget is not installed.',
    remedy: expect.stringContaining(
      'sudo apt-get install -y --no-install-recommends widget-server',
    ),
  });
  expect(calls()).toEqual([]);
});

test('an install that fails, or no package manager, gets a remedy', async () => {
  await expect(wantWidgetAs(0)).rejects.toMatchObject({
    remedy: expect.stringContaining('your package manager'),
  });
  provide('apt-get', { works: false });
  await expect(wantWidgetAs(0)).rejects.toMatchObject({
    remedy: expect.stringContaining('apt-get install'),
  });
});
