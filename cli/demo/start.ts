import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockFile } from '@/cli/data-dir';
import { keptSecret } from '@/cli/launcher/claim';
import { connectTo, keptPort, loopback } from '@/cli/launcher/ports';
import { nodeProgram } from '@/cli/launcher/programs';
import { succeeds } from '@/cli/launcher/service';
import { Stack } from '@/cli/launcher/stack';
import { endLeftover } from '@/cli/launcher/tether';
import { installDemo, openDemo } from '@/engine/demo/install';
import { dropWarehouse } from '@/engine/demo/warehouse';
import type { Engine } from '@/engine/engine';
import type { Environment } from '@/engine/environment';
import { explain } from '@/engine/errors';
import { deriveCredentials } from '@/sandbox/http/auth';

interface DemoOptions {
  engine: Engine;
  environment: Environment;
  dataDir: string;
}

/** Runs the demo until it is stopped or removed. If it cannot start, Shareline goes on without. */
export async function startDemo({ engine, environment, dataDir }: DemoOptions) {
  const folder = path.join(dataDir, 'demo');
  const stack = new Stack();
  const erase = async () => {
    await stack.stop();
    rmSync(folder, { recursive: true, force: true });
  };

  try {
    const demo = await openDemo(engine.db);
    if (demo.removedAt) {
      // A crash may have cut the removal short.
      await dropWarehouse(engine.db, demo.warehouse);
      await erase();
      return stack;
    }
    mkdirSync(folder, { recursive: true });
    await installDemo(engine, demo, {
      sandbox: await runSandbox(stack, folder, lockFile(dataDir, 'sandbox')),
      databaseUrl: environment.DATABASE_URL,
      warehousePassword: keptSecret(path.join(folder, 'warehouse-password')),
    });
  } catch (error) {
    await stack.stop();
    console.error(`Going on without the demo, which could not start: ${explain(error).trim()}`);
    return stack;
  }

  const stopping = new AbortController();
  const watching = removal(engine, stopping.signal).then((removed) =>
    removed ? erase() : undefined,
  );
  return {
    async stop() {
      stopping.abort();
      await watching;
      await stack.stop();
    },
  };
}

/** The sandbox keeps its port and records, so that incremental shares carry on after a restart. */
async function runSandbox(stack: Stack, folder: string, lock: string) {
  await endLeftover(lock, 'SIGTERM');
  const port = await keptPort(path.join(folder, 'port'));
  const secret = keptSecret(path.join(folder, 'sandbox-secret'));
  const args = [
    ...['--port', String(port), '--incidents', '3000', '--activity', '0.5'],
    ...['--state-file', path.join(folder, 'records.jsonl')],
  ];
  await stack.start({
    title: 'The sandbox',
    lockFile: lock,
    logFile: path.join(folder, 'sandbox.log'),
    program: nodeProgram('sandbox/main', { args, env: { SANDBOX_SECRET: secret } }),
    probe: () => connectTo(loopback, port),
  });
  return { url: `http://${loopback}:${port}`, ...deriveCredentials(secret).sync };
}

/** True once the console has removed the demo; false if the signal comes first. */
async function removal({ db }: Engine, signal: AbortSignal): Promise<boolean> {
  const where = { removedAt: { not: null } };
  while (await succeeds(() => sleep(1000, undefined, { signal }))) {
    if (await succeeds(() => db.demo.findFirstOrThrow({ where }))) return true;
  }
  return false;
}
