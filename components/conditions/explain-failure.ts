import { ApiError } from '@/api/client';
import { explain } from '@/engine/errors';

/** The cause and remedy in one line, whether the server or the browser's own check found it. */
export function explainFailure(error: Error): string {
  return error instanceof ApiError && error.remedy
    ? `${error.message} ${error.remedy}`
    : explain(error);
}
