import './dependencies.js';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { step } from './step.js';

// Builds the command and the worker into dist/ and the console into .next/, if they are stale.

const folders = [
  'api',
  'app',
  'cli',
  'components',
  'engine',
  'prisma',
  'sandbox',
  'scripts',
  'worker',
];
const settings = /^(package(-lock)?\.json|tsconfig\.json|(next|postcss)\.config\.js|proxy\.ts)$/;
const stampFile = 'dist/.inputs';

function hashInputs() {
  const hash = createHash('sha256');
  const files = folders
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`),
    )
    .filter((file) => !/\.test\.tsx?$|^engine\/store\/generated/.test(file))
    .concat(readdirSync('.').filter((name) => settings.test(name)))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

async function bundle() {
  const { build } = await import('esbuild');
  await build({
    entryPoints: ['cli/main.ts', 'cli/console.ts', 'sandbox/main.ts', 'worker/main.ts'],
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
    logLevel: 'warning',
  });
}

const inputs = hashInputs();
const built = [stampFile, '.next/BUILD_ID', 'engine/store/generated'].every(existsSync);
if (!built || readFileSync(stampFile, 'utf8') !== inputs) {
  console.error('Building Shareline');
  rmSync('dist', { recursive: true, force: true });
  await import('./generate.js');
  await bundle();
  step('node_modules/.bin/next', ['build'], {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
  });
  writeFileSync(stampFile, inputs);
}
