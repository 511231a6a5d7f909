import type { Engine } from '@/engine/engine';
import { SharelineError } from '@/engine/errors';
import type { Actor } from './actor';
import { hashSecret } from './secrets';
import { signedInUser } from './sessions';
import { tokenBearer } from './tokens';

/** Who sent a request. A bearer token, if there is one, decides alone. */
export async function authenticate(
  engine: Engine,
  headers: Headers,
  localToken?: string,
): Promise<Actor> {
  const token = /^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  // Comparing hashes keeps the time taken from saying how much of a guess was right.
  if (token && localToken && hashSecret(token) === hashSecret(localToken)) {
    return { name: 'command line', role: 'admin' };
  }
  const actor = token ? await tokenBearer(engine.db, token) : await signedInUser(engine, headers);
  if (actor) return actor;
  throw token
    ? new SharelineError('not_signed_in', 'The API token is wrong or has been revoked.', {
        remedy: 'Ask an admin for a new one.',
      })
    : new SharelineError('not_signed_in', 'You are not signed in.', {
        remedy: 'Sign in, or send an API token as "Authorization: Bearer TOKEN".',
      });
}
