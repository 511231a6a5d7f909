import { bulkRun } from '@/engine/bulk/kind';
import type { RunKind } from './kind';

const runKinds: Record<string, RunKind> = { bulk: bulkRun };

export function runKind(name: string): RunKind {
  const kind = runKinds[name];
  if (!kind) throw new Error(`There is no kind of run named ${name}.`);
  return kind;
}
