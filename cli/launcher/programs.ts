import type { Environment } from '@/engine/environment';
import { installed } from '@/engine/installation';
import type { Program } from './tether';

/** `npm run dev` runs the TypeScript itself. */
const fromSource = import.meta.url.endsWith('.ts');

function nodeProgram(entry: string, flags: string[], env: Record<string, string>): Program {
  const script = fromSource
    ? ['--import', 'tsx', installed(`${entry}.ts`)]
    : [installed(`dist/${entry}.js`)];
  return {
    command: process.execPath,
    args: [...flags, ...script],
    stopSignal: 'SIGTERM',
    env: { ...process.env, NODE_ENV: fromSource ? 'development' : 'production', ...env },
  };
}

export function workerProgram(environment: Environment, variables = {}): Program {
  // Left alone, V8 and malloc size their heaps by the machine, not by the work.
  const heap = ['--max-old-space-size=320', '--max-semi-space-size=16'];
  return nodeProgram('worker/main', heap, { ...environment, ...variables, MALLOC_ARENA_MAX: '2' });
}

export function consoleProgram(
  environment: Environment,
  { host, port, token }: { host: string; port: number; token: string },
): Program {
  return nodeProgram('cli/console', [], {
    ...environment,
    SHARELINE_HOST: host,
    SHARELINE_PORT: String(port),
    SHARELINE_LOCAL_TOKEN: token,
    NEXT_TELEMETRY_DISABLED: '1',
  });
}
