import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createTestApi, password, refused } from '@/testing/api';
import { createSetupLink } from './setup';

let api;
beforeAll(async () => {
  api = await createTestApi();
  await api.addUser('admin');
});
afterAll(() => api.engine.close());

async function freshApi() {
  const fresh = await createTestApi();
  onTestFinished(() => fresh.engine.close());
  return fresh;
}

const codeOf = (call) =>
  call.then(
    () => 'ok',
    (error) => error.code,
  );

describe('the set-up link', () => {
  const tokenFor = async ({ engine }) =>
    new URL(await createSetupLink(engine.db, 'http://localhost:4000')).searchParams.get('token');
  const admin = (token, email = 'first@example.com') => ({ token, name: 'First', email, password });

  test('makes one admin however many race for it, and signs them in', async () => {
    const fresh = await freshApi();
    const token = await tokenFor(fresh);
    expect(await fresh.call('GET /setup')).toEqual({ needed: true });
    const browsers = [0, 1, 2, 3].map(() => fresh.browser());
    const codes = await Promise.all(
      browsers.map((call, n) => codeOf(call('POST /setup', admin(token, `a${n}@example.com`)))),
    );
    expect(codes.toSorted()).toEqual(['conflict', 'conflict', 'conflict', 'ok']);
    expect(await browsers[codes.indexOf('ok')]('GET /me')).toMatchObject({
      role: 'admin',
      user: { name: 'First' },
    });
    expect(await fresh.call('GET /users')).toHaveLength(1);
    expect(await fresh.call('GET /setup')).toEqual({ needed: false });
    expect(await createSetupLink(fresh.engine.db, 'http://localhost:4000')).toBeUndefined();
  });

  test('must be the latest and in date, and outlives a rejected form', async () => {
    const fresh = await freshApi();
    const call = fresh.browser();
    const [earlier, expired] = [await tokenFor(fresh), await tokenFor(fresh)];
    expect(await codeOf(call('POST /setup', admin(earlier)))).toBe('forbidden');
    await fresh.engine.db.verification.updateMany({ data: { expiresAt: new Date(0) } });
    expect(await codeOf(call('POST /setup', admin(expired)))).toBe('forbidden');
    const token = await tokenFor(fresh);
    expect(await codeOf(call('POST /setup', admin('')))).toBe('forbidden');
    expect(await codeOf(call('POST /setup', { ...admin(token), password: 'short' }))).toBe(
      'invalid_input',
    );
    expect(await codeOf(call('POST /setup', admin(token)))).toBe('ok');
  });
});

describe('signing in', () => {
  test('takes the address in any case, and does not say which part was wrong', async () => {
    const { email } = await api.addUser('viewer');
    expect(await (await api.signIn(` ${email.toUpperCase()} `))('GET /me')).toMatchObject({
      name: email,
    });
    const wrongPassword = await refused(api.signIn(email, 'wrong'));
    const wrongAddress = await refused(api.signIn('nobody@example.com'));
    expect(wrongPassword).toMatchObject({ status: 401, message: wrongAddress.message });
  });

  test('sets a cookie that scripts cannot read, secure on https', async () => {
    const { email } = await api.addUser('viewer');
    const cookieAt = async (origin) => {
      const headers = { origin, 'sec-fetch-site': 'same-origin' };
      const response = await api.send('/api/sign-in', {
        method: 'POST',
        headers,
        body: JSON.stringify({ email, password }),
      });
      expect(await response.json()).toBeNull();
      return response.headers.get('set-cookie');
    };
    expect(await cookieAt('http://127.0.0.1:4000')).toMatch(
      /^shareline-.*; HttpOnly; SameSite=Lax$/,
    );
    expect(await cookieAt('https://shareline.example.com')).toMatch(
      /; HttpOnly; SameSite=Lax; Secure$/,
    );
  });

  test('allows ten tries in five minutes, even side by side', async () => {
    const { email } = await api.addUser('viewer');
    const codes = await Promise.all(
      Array.from({ length: 13 }, () => codeOf(api.signIn(email, 'wrong'))),
    );
    expect(codes.filter((code) => code === 'not_signed_in')).toHaveLength(10);
    expect(await refused(api.signIn(email))).toMatchObject({
      status: 429,
      remedy: 'Try again in 5 minutes.',
    });
    await api.engine.db.passwordAttempt.update({
      where: { email },
      data: { since: new Date(Date.now() - 301_000) },
    });
    expect(await codeOf(api.signIn(email))).toBe('ok');
  });

  test('ends at sign-out and at expiry', async () => {
    const { id, email, call } = await api.addUser('viewer');
    const other = await api.signIn(email);
    await call('POST /sign-out');
    expect(await api.engine.db.session.count({ where: { userId: id } })).toBe(1);
    expect(await codeOf(call('GET /me'))).toBe('not_signed_in');
    expect(await codeOf(other('GET /me'))).toBe('ok');
    await api.engine.db.session.updateMany({
      where: { userId: id },
      data: { expiresAt: new Date(0) },
    });
    expect(await codeOf(other('GET /me'))).toBe('not_signed_in');
  });
});

describe('users', () => {
  test('cannot share an email address', async () => {
    const { email } = await api.addUser('viewer');
    const error = await refused(
      api.call('POST /users', {
        name: 'Twin',
        email: email.toUpperCase(),
        password,
        role: 'admin',
      }),
    );
    expect(error).toMatchObject({ code: 'conflict', problems: [{ path: ['email'] }] });
  });

  test('have a new role at once, and no session once removed', async () => {
    const { id, call } = await api.addUser('admin');
    await api.call('PATCH /users/:id', { id, role: 'viewer' });
    expect(await codeOf(call('GET /users'))).toBe('forbidden');
    await api.call('DELETE /users/:id', { id });
    expect(await codeOf(call('GET /me'))).toBe('not_signed_in');
  });

  test('are signed out everywhere by a reset', async () => {
    const { id, email, call } = await api.addUser('viewer');
    await api.call('PUT /users/:id/password', { id, password: 'a new password' });
    expect(await codeOf(call('GET /me'))).toBe('not_signed_in');
    expect(await codeOf(api.signIn(email))).toBe('not_signed_in');
    expect(await codeOf(api.signIn(email, 'a new password'))).toBe('ok');
  });

  test('change their own password with the old one, and keep only that session', async () => {
    const { email, call } = await api.addUser('viewer');
    const other = await api.signIn(email);
    const change = (currentPassword) =>
      call('PUT /me/password', { currentPassword, password: 'a new password' });
    expect(await refused(change('wrong'))).toMatchObject({
      status: 400,
      problems: [{ path: ['currentPassword'] }],
    });
    await change(password);
    expect(await codeOf(call('GET /me'))).toBe('ok');
    expect(await codeOf(other('GET /me'))).toBe('not_signed_in');
    expect(await codeOf(api.signIn(email, 'a new password'))).toBe('ok');
  });

  test('always include an admin, even when two step down at once', async () => {
    const fresh = await freshApi();
    const admins = [await fresh.addUser('admin'), await fresh.addUser('admin')];
    const codes = await Promise.all(
      admins.map(({ id, call }) => codeOf(call('PATCH /users/:id', { id, role: 'viewer' }))),
    );
    expect(codes.toSorted()).toEqual(['conflict', 'ok']);
    const { id } = admins[codes.indexOf('conflict')];
    expect(await codeOf(fresh.call('DELETE /users/:id', { id }))).toBe('conflict');
  });
});

describe('tokens', () => {
  test('are shown once, stored hashed, and can be revoked', async () => {
    const { id, token } = await api.call('POST /tokens', { name: 'nightly', role: 'operator' });
    expect(await api.withToken(token)('GET /me')).toEqual({
      name: 'token nightly',
      role: 'operator',
      user: null,
    });
    const listed = await api.call('GET /tokens');
    expect(listed).toContainEqual(expect.objectContaining({ id, lastUsedAt: expect.any(String) }));
    const kept = [listed, await api.engine.db.apiToken.findMany(), await api.call('GET /audit')];
    expect(JSON.stringify(kept)).not.toContain(token.slice(4));
    expect(await codeOf(api.call('POST /tokens', { name: 'nightly', role: 'viewer' }))).toBe(
      'conflict',
    );
    await api.call('DELETE /tokens/:id', { id });
    expect(await codeOf(api.withToken(token)('GET /me'))).toBe('not_signed_in');
  });

  test("end with their maker's time as an admin, as do those that they made in turn", async () => {
    const { id, call } = await api.addUser('admin');
    const first = api.withToken(
      (await call('POST /tokens', { name: 'first', role: 'admin' })).token,
    );
    const second = api.withToken(
      (await first('POST /tokens', { name: 'second', role: 'admin' })).token,
    );
    expect(await codeOf(second('GET /users'))).toBe('ok');
    await api.call('PATCH /users/:id', { id, role: 'operator' });
    expect(await codeOf(first('GET /me'))).toBe('not_signed_in');
    expect(await codeOf(second('GET /me'))).toBe('not_signed_in');
  });
});

test('the audit log says who did what, newest first, in pages', async () => {
  const { id, email } = await api.addUser('viewer');
  await refused(api.signIn(email, 'wrong'));
  await api.call('PATCH /users/:id', { id, role: 'operator' });
  const first = await api.call('GET /audit', { search: email, limit: 3 });
  const second = await api.call('GET /audit', { search: email, limit: 3, before: first.next });
  expect(
    [...first.entries, ...second.entries].map(({ actor, action, detail }) => [
      actor,
      action,
      detail,
    ]),
  ).toEqual([
    ['command line', 'user.role-changed', 'from viewer to operator'],
    ['not signed in', 'user.sign-in-refused', null],
    [email, 'user.signed-in', null],
    ['command line', 'user.created', 'as viewer'],
  ]);
  expect(second.next).toBeUndefined();
  expect((await api.call('GET /audit', { search: '%' })).entries).toEqual([]);
});
