import { SharelineError } from '@/engine/errors';

/** Stops waiting for `work`, which carries on unheard. */
export function within<T>(ms: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new SharelineError('unreachable', `No answer came within ${ms / 1000} seconds.`));
    }, ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
