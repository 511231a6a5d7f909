import { type ErrorCode, SharelineError } from '@/engine/errors';

/**
 * - `glitch`: likely to pass within seconds
 * - `busy`: the instance asks for less load
 * - `oversized`: a smaller page may succeed
 * - `down`: unlikely to pass soon
 */
type TroubleKind = 'glitch' | 'busy' | 'oversized' | 'down';

/** A failed attempt that is worth repeating. */
export class Trouble extends SharelineError {
  constructor(
    readonly kind: TroubleKind,
    code: ErrorCode,
    message: string,
    details: { remedy: string; retryAt?: Date; cause?: unknown },
  ) {
    super(code, message, details);
  }

  /** A request that timed out or broke off may have been committed all the same. */
  get mayHaveRun(): boolean {
    return this.kind === 'glitch' || this.kind === 'oversized';
  }
}

const CHECK_HEALTH = 'If this lasts, check the health of the instance and of any proxy before it.';
const CHECK_ADDRESS = 'Check the address, and whether this machine needs a proxy to reach it.';

export function oversized(what: string, cause?: unknown): Trouble {
  return new Trouble('oversized', 'bad_response', what, {
    remedy: 'If this lasts, filter on indexed fields, or raise the REST transaction quota.',
    cause,
  });
}

export function glitch(what: string): Trouble {
  return new Trouble('glitch', 'bad_response', what, { remedy: CHECK_HEALTH });
}

export function failing(what: string): Trouble {
  return new Trouble('glitch', 'unavailable', what, { remedy: CHECK_HEALTH });
}

/** Explains an error that came in place of a response. */
export function networkFailure(cause: unknown, host: string): SharelineError {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  const proxyStatus = /^Proxy response \((\d+)\)/.exec(message)?.[1];
  if (proxyStatus === '407') {
    return new SharelineError('sign_in_refused', 'The proxy refused the sign-in (HTTP 407).', {
      remedy: 'Check the proxy user name and password.',
    });
  }
  if (code === 'UND_ERR_INVALID_ARG') {
    return new SharelineError('invalid_input', `The request cannot be sent: ${message}.`, {
      remedy: 'Check the connection’s settings for stray characters.',
    });
  }
  if (/CERT|SIGNATURE|SSL|TLS/.test(code)) {
    return new SharelineError('unreachable', `No secure connection to ${host}: ${message}.`, {
      remedy:
        'Check the address. If a private authority or a proxy signs for it, add that CA certificate.',
      cause,
    });
  }
  if (code === 'UND_ERR_HEADERS_TIMEOUT')
    return oversized(`${host} did not answer in time.`, cause);

  const reason = proxyStatus ? `the proxy answered HTTP ${proxyStatus}` : message || code;
  const isDown = proxyStatus || /REFUSED|NOTFOUND|EAI_|UNREACH|CONNECT_TIMEOUT/.test(code);
  return new Trouble(
    isDown ? 'down' : 'glitch',
    'unreachable',
    `Cannot reach ${host}: ${reason}.`,
    {
      remedy: CHECK_ADDRESS,
      cause,
    },
  );
}
