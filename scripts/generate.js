import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const prisma = fileURLToPath(import.meta.resolve('prisma/build/index.js'));

execFileSync(process.execPath, [prisma, 'generate', '--schema', 'prisma/schema', '--no-hints'], {
  stdio: ['ignore', 'ignore', 'inherit'],
  // Prisma downloads its native engine unless it is pointed at one, though `generate` never runs it.
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
});
