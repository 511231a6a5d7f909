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

function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => `${folder}/${name}`)
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

function hashInputs() {
  const hash = createHash('sha256');
  const files = folders
    .flatMap(filesIn)
    .filter((file) => !/\.test\.tsx?$|^engine\/store\/generated/.test(file))
    .concat(readdirSync('.').filter((name) => settings.test(name)));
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

/**
 * Turbopack loads a package that it does not bundle through a symbolic link, `pg-<hash>`, in
 * .next/node_modules. An npm package cannot carry links, so the real names are put back.
 */
function unlinkExternals() {
  const links = readdirSync('.next/node_modules').flatMap((name) =>
    name.startsWith('@')
      ? readdirSync(`.next/node_modules/${name}`).map((inner) => `${name}/${inner}`)
      : name,
  );
  for (const file of filesIn('.next/server').filter((name) => name.endsWith('.js'))) {
    const unlink = (code, link) => code.replaceAll(link, link.replace(/-[0-9a-f]+$/, ''));
    writeFileSync(file, links.reduce(unlink, readFileSync(file, 'utf8')));
  }
  rmSync('.next/node_modules', { recursive: true });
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
  unlinkExternals();
  writeFileSync(stampFile, inputs);
}
