import { createRequire } from 'node:module';
import path from 'node:path';

const root = path.dirname(createRequire(import.meta.url).resolve('#package'));

/** A path in the folder that holds Shareline's package.json, from source and bundles alike. */
export function installed(...parts: string[]): string {
  return path.join(root, ...parts);
}
