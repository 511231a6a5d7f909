import { existsSync, readFileSync } from 'node:fs';
import { step } from './step.js';

// Installs the locked dependencies unless they are all there. It runs before any of them exists.

function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

const installed = packagesIn('node_modules/.package-lock.json');
const missing = Object.entries(packagesIn('package-lock.json')).some(
  ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
);

if (missing) {
  console.error('Installing dependencies');
  step('npm', [
    'install',
    '--no-save',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    // No dependency needs its install script, and Prisma's would download an engine.
    '--ignore-scripts',
    // These undo what an outer npm command, such as a global install, hands down.
    '--include=dev',
    '--global=false',
    '--location=project',
    '--dry-run=false',
    '--prefix=.',
  ]);
}
