/** Each code's HTTP status. Codes are part of the API, so they never change meaning. */
export const errorStatus = {
  invalid_input: 400,
  invalid_condition: 400,
  unknown_table: 400,
  unknown_field: 400,
  no_usable_key: 400,
  unsupported: 400,
  not_signed_in: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  // The rest describe a connected system, not Shareline.
  sign_in_refused: 422,
  access_denied: 422,
  incompatible_target: 422,
  bad_response: 502,
  unreachable: 502,
  unavailable: 502,
  on_hold: 503,
} as const;

export type ErrorCode = keyof typeof errorStatus;

const passingCodes: readonly ErrorCode[] = [
  'bad_response',
  'unreachable',
  'unavailable',
  'on_hold',
];

/** One fault in a user's input, and where it is: `['shares', 0, 'condition']`. */
export interface Problem {
  path: (string | number)[];
  message: string;
}

interface ErrorDetails {
  /** What the user can do about it, as a sentence. */
  remedy?: string;
  /** For `on_hold`: when the quiet hours, the budget or the rate limit ends. */
  retryAt?: Date;
  problems?: Problem[];
  cause?: unknown;
}

/** A failure that we can explain. Its text is shown to users, so it never holds a secret. */
export class SharelineError extends Error {
  override readonly name = 'SharelineError';
  readonly remedy?: string;
  readonly retryAt?: Date;
  readonly problems: Problem[];

  constructor(
    readonly code: ErrorCode,
    message: string,
    details: ErrorDetails = {},
  ) {
    super(message, { cause: details.cause });
    this.remedy = details.remedy;
    this.retryAt = details.retryAt;
    this.problems = details.problems ?? [];
  }

  /** Whether the same work may succeed later with nobody changing anything. */
  get passing(): boolean {
    return passingCodes.includes(this.code);
  }
}

/** The cause and, where known, the remedy, in one line. */
export function explain(error: unknown): string {
  if (error instanceof SharelineError && error.remedy) return `${error.message} ${error.remedy}`;
  return error instanceof Error ? error.message : String(error);
}
