import { SharelineError } from '@/engine/errors';

/** A part of a condition, and its offset from the start. */
export interface Place {
  text: string;
  position: number;
}

export function invalid(cause: string, remedy?: string): SharelineError {
  return new SharelineError('invalid_condition', cause, { remedy });
}

/** Adds the place to a fault in the condition. Other failures, such as an outage, pass through. */
export function locate(error: unknown, { text, position }: Place): unknown {
  if (!(error instanceof SharelineError)) return error;
  if (error.code !== 'invalid_condition' && error.code !== 'unknown_field') return error;
  const excerpt = text.length > 60 ? `${text.slice(0, 60)}…` : text;
  return new SharelineError(
    error.code,
    `In the condition at character ${position + 1}, "${excerpt}": ${error.message}`,
    { remedy: error.remedy },
  );
}
