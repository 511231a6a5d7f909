import { archiveRun } from '@/engine/archive/kind';
import { bulkRun } from '@/engine/bulk/kind';
import { compareRun } from '@/engine/compare/kind';
import { restoreRun } from '@/engine/restore/kind';
import type { RunKind } from './kind';

const runKinds: Record<string, RunKind> = {
  bulk: bulkRun,
  archive: archiveRun,
  restore: restoreRun,
  compare: compareRun,
};

export function runKind(name: string): RunKind {
  const kind = runKinds[name];
  if (!kind) throw new Error(`There is no kind of run named ${name}.`);
  return kind;
}
