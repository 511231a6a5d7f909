import { hashPassword, verifyPassword } from 'better-auth/crypto';
import type { z } from 'zod';
import { refusal } from '@/engine/config/problems';
import { SharelineError } from '@/engine/errors';
import type { Database, Transaction } from '@/engine/store/database';
import type { User } from '@/engine/store/generated/client';
import { type Actor, requireRole, type Role } from './actor';
import { countAttempt, forgetAttempts } from './attempts';
import { recordAudit } from './audit';
import type { NewUser, passwordChangeSchema } from './schemas';

/** better-auth's name for an account that has a password. */
const providerId = 'credential';

/** Holds back other changes to users and tokens until the transaction ends. */
export async function lockAccess(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('shareline access'))`;
}

/** An admin's change, refused if an earlier one in the line took their role away. */
export function changeAccess<T>(
  db: Database,
  actor: Actor,
  change: (tx: Transaction) => Promise<T>,
) {
  return db.$transaction(async (tx) => {
    await lockAccess(tx);
    if (actor.userId) requireRole(await findUser(tx, actor.userId), 'admin');
    return change(tx);
  });
}

function userView({ id, name, email, role, createdAt }: User) {
  return { id, name, email, role, createdAt };
}

async function findUser(db: Database | Transaction, id: string): Promise<User> {
  const user = await db.user.findUnique({ where: { id } });
  if (!user) throw new SharelineError('not_found', 'There is no such user.');
  return user;
}

export async function listUsers(db: Database) {
  return (await db.user.findMany({ orderBy: { email: 'asc' } })).map(userView);
}

/** `user` is null for a token. */
export async function describeActor(db: Database, { name, role, userId, sessionId }: Actor) {
  return { name, role, user: userId && sessionId ? userView(await findUser(db, userId)) : null };
}

export async function insertUser(tx: Transaction, actor: Pick<Actor, 'name'>, user: NewUser) {
  const { name, email, role } = user;
  if (await tx.user.findUnique({ where: { email } })) {
    throw refusal([{ path: ['email'], message: `${email} is already a user.` }], 'conflict');
  }
  const created = await tx.user.create({ data: { name, email, role } });
  const password = await hashPassword(user.password);
  const { id } = created;
  await tx.account.create({ data: { userId: id, accountId: id, providerId, password } });
  await forgetAttempts(tx, email);
  await recordAudit(tx, actor, 'user.created', email, `as ${role}`);
  return userView(created);
}

export function createUser(db: Database, actor: Actor, user: NewUser) {
  return changeAccess(db, actor, (tx) => insertUser(tx, actor, user));
}

/** Sessions stay, since each request reads the role afresh. */
export function changeRole(db: Database, actor: Actor, id: string, role: Role) {
  return changeAccess(db, actor, async (tx) => {
    const user = await findUser(tx, id);
    if (user.role === role) return userView(user);
    await retire(tx, actor, user);
    await recordAudit(tx, actor, 'user.role-changed', user.email, `from ${user.role} to ${role}`);
    return userView(await tx.user.update({ where: { id }, data: { role } }));
  });
}

export function removeUser(db: Database, actor: Actor, id: string): Promise<void> {
  return changeAccess(db, actor, async (tx) => {
    const user = await findUser(tx, id);
    await retire(tx, actor, user);
    await tx.user.delete({ where: { id } });
    await recordAudit(tx, actor, 'user.removed', user.email);
  });
}

/** Someone who stops being an admin has seen their tokens, so those stop working too. */
async function retire(tx: Transaction, actor: Actor, user: User): Promise<void> {
  if (user.role !== 'admin') return;
  if ((await tx.user.count({ where: { role: 'admin' } })) === 1) {
    throw new SharelineError('conflict', `${user.email} is the only admin.`, {
      remedy: 'Make someone else an admin first.',
    });
  }
  const where = { ownerId: user.id };
  for (const { name } of await tx.apiToken.findMany({ where })) {
    await recordAudit(tx, actor, 'token.revoked', name, `${user.email} is no longer an admin`);
  }
  await tx.apiToken.deleteMany({ where });
}

export function resetPassword(db: Database, actor: Actor, id: string, password: string) {
  return changeAccess(db, actor, async (tx) => {
    await setPassword(tx, actor, await findUser(tx, id), password);
  });
}

export async function changeOwnPassword(
  db: Database,
  actor: Actor,
  { currentPassword, password }: z.output<typeof passwordChangeSchema>,
): Promise<void> {
  if (!actor.userId || !actor.sessionId) {
    throw new SharelineError('invalid_input', 'A token has no password to change.');
  }
  const user = await findUser(db, actor.userId);
  await countAttempt(db, user.email);
  await db.$transaction(async (tx) => {
    await lockAccess(tx);
    const account = await tx.account.findFirst({ where: { userId: user.id, providerId } });
    const hash = account?.password;
    if (!hash || !(await verifyPassword({ hash, password: currentPassword }))) {
      throw refusal([{ path: ['currentPassword'], message: 'That is not your password.' }]);
    }
    await setPassword(tx, actor, user, password);
  });
}

/** Ends all of the user's sessions but the one that asked. */
async function setPassword(tx: Transaction, actor: Actor, user: User, password: string) {
  const data = { password: await hashPassword(password) };
  await tx.account.updateMany({ where: { userId: user.id, providerId }, data });
  await tx.session.deleteMany({ where: { userId: user.id, id: { not: actor.sessionId } } });
  await forgetAttempts(tx, user.email);
  await recordAudit(tx, actor, 'user.password-changed', user.email);
}
