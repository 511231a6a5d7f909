import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline/promises';
import { SharelineError } from '@/engine/errors';

export interface SystemPackage<Found> {
  title: string;
  apt: string;
  brew: string;
  /** The way to do without installing it, as the end of a sentence. */
  alternative: string;
  find(): Found | undefined;
}

export const isRoot = process.getuid?.() === 0;

export function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

export function findProgram(...names: string[]): string | undefined {
  return names
    .flatMap((name) => pathFolders().map((folder) => path.join(folder, name)))
    .find((file) => existsSync(file));
}

/** Finds a program of the system's, and installs it first if it is missing and we may. */
export async function findOrInstall<Found>(wanted: SystemPackage<Found>): Promise<Found> {
  const present = wanted.find();
  if (present) return present;

  const command = installCommand(wanted);
  if (command && (await mayRun(command, wanted.title))) {
    console.log(`Installing ${wanted.title}: ${command}`);
    spawnSync(command, {
      shell: true,
      stdio: 'inherit',
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
    const installed = wanted.find();
    if (installed) return installed;
  }
  throw new SharelineError('not_found', `${wanted.title} is not installed.`, {
    remedy: command
      ? `Install it with the command below, or ${wanted.alternative}.\n\n  ${command}\n`
      : `Install it with your package manager, or ${wanted.alternative}.`,
  });
}

function installCommand({ apt, brew }: SystemPackage<unknown>): string | undefined {
  if (findProgram('apt-get')) {
    const aptGet = isRoot ? 'apt-get' : 'sudo apt-get';
    return `${aptGet} update; ${aptGet} install -y --no-install-recommends ${apt}`;
  }
  return findProgram('brew') && `brew install ${brew}`;
}

async function mayRun(command: string, title: string): Promise<boolean> {
  if (!command.startsWith('sudo ')) return true;
  if (!process.stdin.isTTY || !findProgram('sudo')) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const question = `${title} is not installed. Run this now?\n\n  ${command}\n\n[y/N] `;
  // Ctrl-C and Ctrl-D close the terminal without an answer.
  const answer = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve(''));
    terminal.question(question).then(resolve, () => resolve(''));
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
