import { attend } from '@/cli/attend';
import { count, type Run } from '@/cli/progress';
import type { ServerOptions } from '@/cli/server';

export async function run(
  name: string,
  { json = false, ...server }: ServerOptions & { json?: boolean },
): Promise<void> {
  const {
    run: latest,
    error,
    interrupted,
  } = await attend(name, server, (call, signal) =>
    call('POST /shares/:name/runs', { name }, { signal }),
  );
  const status = latest?.finished ? latest.status : 'failed';
  const { read = 0, written = 0, unchanged = 0, skipped = 0, failed = 0 } = latest ?? {};
  if (json)
    console.log(JSON.stringify({ status, read, written, unchanged, skipped, failed, error }));
  else if (latest?.finished) console.log(summarize(latest));
  for (const warning of latest?.warnings ?? []) console.error(`Warning: ${warning}`);
  if (error) console.error(error);
  process.exitCode = interrupted ? 130 : Number(status !== 'completed');
}

function summarize(run: Run): string {
  const counts = (['read', 'written', 'unchanged', 'skipped', 'failed', 'hidden'] as const)
    .filter((outcome) => run[outcome] > 0 || outcome === 'read' || outcome === 'written')
    .map((outcome) => `${count(run[outcome])} ${outcome}`);
  return `Run ${run.id} ${run.status}: ${counts.join(', ')}.`;
}
