import { SharelineError } from '@/engine/errors';
import type { Database } from '@/engine/store/database';

const allowedAttempts = 10;
const windowMs = 5 * 60_000;

/**
 * Counts a try at a password before it is checked, so that parallel guesses count too. The limit
 * is by email address, since a caller's network address comes from a header that it can forge.
 */
export async function countAttempt(db: Database, email: string): Promise<void> {
  await db.passwordAttempt.deleteMany({
    where: { since: { lt: new Date(Date.now() - windowMs) } },
  });
  const { count, since } = await db.passwordAttempt.upsert({
    where: { email },
    create: { email },
    update: { count: { increment: 1 } },
  });
  if (count <= allowedAttempts) return;
  const retryAt = new Date(since.getTime() + windowMs);
  const minutes = Math.ceil((retryAt.getTime() - Date.now()) / 60_000);
  throw new SharelineError('rate_limited', `There were too many wrong passwords for ${email}.`, {
    remedy: `Try again in ${minutes > 1 ? `${minutes} minutes` : 'a minute'}.`,
    retryAt,
  });
}

export async function forgetAttempts(db: Pick<Database, 'passwordAttempt'>, email: string) {
  await db.passwordAttempt.deleteMany({ where: { email } });
}
