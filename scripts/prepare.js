import { lstatSync, mkdirSync, unlinkSync } from 'node:fs';

// npm runs this before it packs, and in its temporary clone when it installs from a git URL.

// For `npm install -g git+…`, npm passes -g on to the clone's own install by mistake. That swaps
// the destination for a link to the clone, which is about to be deleted, so we swap it back.
// Dependencies that were being unpacked there would be lost, which is why the package has none.
const destination = `${process.env.npm_config_global_prefix}/lib/node_modules/shareline`;
const { _PACOTE_NO_PREPARE_: inClone, npm_config_global, npm_config_location } = process.env;
const isGlobal = npm_config_global === 'true' || npm_config_location === 'global';
if (inClone && isGlobal && lstatSync(destination, { throwIfNoEntry: false })?.isSymbolicLink()) {
  unlinkSync(destination);
  mkdirSync(destination);
}

await import('./build.js');
