import type { Environment } from '@/engine/environment';
import { explain, SharelineError } from '@/engine/errors';
import { migrate } from '@/engine/store/migrate';
import { pingRedis } from './redis';

const schemes = { DATABASE_URL: ['postgres:', 'postgresql:'], REDIS_URL: ['redis:', 'rediss:'] };

/** Migrates the database and checks Redis, so that a wrong address is reported once and plainly. */
export async function prepareServers(environment: Environment): Promise<void> {
  for (const [variable, use] of [
    ['DATABASE_URL', migrate],
    ['REDIS_URL', pingRedis],
  ] as const) {
    const url = environment[variable];
    if (!schemes[variable].some((scheme) => url.startsWith(`${scheme}//`))) {
      const expected = `${schemes[variable][0]}//`;
      throw new SharelineError('invalid_input', `${variable} must begin with ${expected}.`, {
        remedy: 'Correct it, or unset it to use a private server.',
      });
    }
    try {
      await use(url);
    } catch (cause) {
      if (cause instanceof SharelineError) throw cause;
      // Failing on every address of a host gives one error for each, and no message of its own.
      const reason = explain(cause instanceof AggregateError ? cause.errors[0] : cause);
      throw new SharelineError('unreachable', `Cannot use the server at ${variable}: ${reason}.`, {
        remedy: 'Check its address and password, and that it is running.',
      });
    }
  }
}
