import { ApiError } from '@/api/client';
import { explain } from '@/engine/errors';

/** The cause and the remedy, whether the failure is ours or the server's. */
export function describeFailure(error: unknown): string {
  return error instanceof ApiError && error.remedy
    ? `${error.message} ${error.remedy}`
    : explain(error);
}
