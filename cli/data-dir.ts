import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from '@/engine/environment';
import { SharelineError } from '@/engine/errors';
import { isLocked } from './lock';

/** What a running `shareline up` tells the other commands of the same user. */
export interface LocalServer {
  url: string;
  token: string;
  environment: Environment;
}

export function serverFile(dataDir: string): string {
  return path.join(dataDir, 'server.json');
}

export function lockFile(dataDir: string, holder: string): string {
  return path.join(dataDir, 'locks', holder);
}

/** Writes a file that only its owner can read, whole or not at all. */
export function writePrivateFile(file: string, content: string): void {
  writeFileSync(`${file}.new`, content, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

export function readLocalServer(dataDir: string): LocalServer {
  // A file left by a killed server names a port that anything may be listening on by now.
  if (existsSync(serverFile(dataDir)) && isLocked(lockFile(dataDir, 'launcher'))) {
    return JSON.parse(readFileSync(serverFile(dataDir), 'utf8')) as LocalServer;
  }
  throw new SharelineError('unreachable', `No Shareline of yours is running from ${dataDir}.`, {
    remedy: 'Start it with "shareline up", or name its folder with --data-dir.',
  });
}
