import type { RunStatus } from '@/engine/store/generated/enums';

export const unfinishedStatuses: RunStatus[] = ['queued', 'running', 'paused'];

export function isFinished(status: RunStatus): boolean {
  return !unfinishedStatuses.includes(status);
}
