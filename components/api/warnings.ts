import { toast } from 'sonner';
import type { Problem } from '@/engine/errors';

/** Says what a save could not check, as when a connected system did not answer. */
export function showWarnings(warnings: Problem[]): void {
  for (const message of new Set(warnings.map((warning) => warning.message))) {
    toast.warning(message, { duration: 12_000 });
  }
}
