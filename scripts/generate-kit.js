import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

// Gathers the instance kit's scripts into JSON, which every bundler can import as it is.

const scripts = readdirSync('instance-kit')
  .filter((file) => file.endsWith('.js'))
  .sort()
  .map((file) => [file.slice(0, -3), readFileSync(`instance-kit/${file}`, 'utf8')]);
mkdirSync('instance-kit/generated', { recursive: true });
writeFileSync('instance-kit/generated/scripts.json', JSON.stringify(Object.fromEntries(scripts)));
