import type { z } from 'zod';
import { SharelineError } from '@/engine/errors';
import type { Database, Transaction } from '@/engine/store/database';
import type { setupSchema } from './schemas';
import { hashSecret, randomSecret } from './secrets';
import { insertUser, lockAccess } from './users';

const identifier = 'first-admin';
const lifetimeMs = 24 * 60 * 60_000;

export async function isSetupNeeded(db: Database | Transaction): Promise<boolean> {
  return (await db.user.count({ where: { role: 'admin' } })) === 0;
}

/** A link that creates the first admin, or nothing once there is one. Earlier links stop working. */
export function createSetupLink(db: Database, baseUrl: string): Promise<string | undefined> {
  return db.$transaction(async (tx) => {
    await lockAccess(tx);
    await tx.verification.deleteMany({ where: { identifier } });
    if (!(await isSetupNeeded(tx))) return undefined;
    const token = randomSecret();
    const expiresAt = new Date(Date.now() + lifetimeMs);
    await tx.verification.create({ data: { identifier, value: hashSecret(token), expiresAt } });
    return new URL(`/setup?token=${token}`, baseUrl).href;
  });
}

export function createFirstAdmin(db: Database, { token, ...user }: z.output<typeof setupSchema>) {
  return db.$transaction(async (tx) => {
    await lockAccess(tx);
    if (!(await isSetupNeeded(tx))) {
      throw new SharelineError('conflict', 'Shareline already has an admin.', {
        remedy: 'Sign in, or ask them to add you.',
      });
    }
    const { count } = await tx.verification.deleteMany({
      where: { identifier, value: hashSecret(token), expiresAt: { gt: new Date() } },
    });
    if (count === 0) {
      throw new SharelineError('forbidden', 'This set-up link is wrong or has expired.', {
        remedy:
          'Use the link that Shareline printed when it last started, or restart it for a new one.',
      });
    }
    return insertUser(tx, { name: user.email }, { ...user, role: 'admin' });
  });
}
