import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startSandbox } from '@/sandbox';
import { refused } from '@/testing/api';
import { createConfiguredApi, createShop } from '@/testing/configuration';
import { connectionSchema } from './connection';
import { completeConnection } from './credentials';

let sandbox, shop;
beforeAll(async () => {
  [sandbox, shop] = await Promise.all([startSandbox({ incidents: 5 }), createShop()]);
});
afterAll(() => sandbox.close());

const prod = (settings = {}) => ({
  name: 'prod',
  type: 'servicenow',
  url: sandbox.url,
  ...sandbox.credentials.sync,
  ...settings,
});

describe('stored secrets', () => {
  const open = {
    name: 'prod',
    type: 'servicenow',
    url: 'https://acme.service-now.com',
    username: 'sync',
    proxyUrl: 'http://proxy:8080',
    proxyUsername: 'me',
  };
  const secrets = { password: 'one', proxyPassword: 'two' };
  const caCertificate = '-----BEGIN CERTIFICATE-----';

  function edit(changes, from = { ...open, ...secrets }, base = open) {
    const missing = [];
    const config = completeConnection(
      connectionSchema.parse({ ...base, ...changes }),
      connectionSchema.parse(from),
      (field) => missing.push(field),
    );
    return { config, missing };
  }

  test.each([{}, { password: '' }, { username: 'other' }, { url: 'ACME.service-now.com/home.do' }])(
    'are kept by the edit %o',
    (changes) => {
      expect(edit(changes)).toMatchObject({ config: secrets, missing: [] });
    },
  );

  test.each([
    { url: 'https://other.service-now.com' },
    { url: 'https://acme.service-now.com:8443' },
    { proxyUrl: 'http://other:8080' },
    { caCertificate },
  ])('are needed again after the edit %o', (changes) => {
    const { config, missing } = edit(changes);
    expect(missing).toEqual(['password', 'proxyPassword']);
    expect(JSON.stringify(config)).not.toMatch(/one|two/);
  });

  test('include a database URL, which a new CA certificate needs again', () => {
    const database = { name: 'db', type: 'postgres' };
    expect(
      edit({ caCertificate }, { ...database, url: 'postgres://db/app' }, database).missing,
    ).toEqual(['url']);
  });

  test('go when they are no longer used', () => {
    const { config } = edit({ auth: 'api-key', apiKey: 'three', proxyUsername: '' });
    expect(Object.keys(config).sort()).toEqual([
      'apiKey',
      'auth',
      'maxConcurrency',
      'name',
      'proxyUrl',
      'type',
      'url',
    ]);
  });

  test('must cover the way of signing in', () => {
    expect(edit({ auth: 'oauth-password' }).missing).toEqual(['clientId', 'clientSecret']);
  });
});

test('a secret is never returned, exported, audited or stored in the clear', async () => {
  const { call, stored } = await createConfiguredApi(shop);
  const saved = await call('POST /connections', prod());
  expect(saved).toMatchObject({ secretsSet: ['password'], holdsArchives: false, warnings: [] });
  const seen = [
    saved,
    await call('GET /connections'),
    await call('GET /config/export'),
    await call('POST /connections/:name/test', { name: 'prod' }),
  ];
  const rows = await stored();
  const sealed = rows[0].map(({ secrets }) => Buffer.from(secrets).toString('latin1'));
  for (const secret of [sandbox.credentials.sync.password, shop.password]) {
    expect(JSON.stringify([seen, rows]) + sealed).not.toContain(secret);
  }
});

test('a wrong password is refused, on a new connection and on an edit', async () => {
  const { call, stored } = await createConfiguredApi(shop);
  expect(await refused(call('POST /connections', prod({ password: 'wrong' })))).toMatchObject({
    code: 'sign_in_refused',
  });
  const oauth = prod({ auth: 'oauth-client-credentials', ...sandbox.credentials.oauth });
  await call('POST /connections', oauth);
  // The saved connection now holds a token, which must not vouch for the edit.
  await call('POST /connections/:name/test', { name: 'prod' });
  const before = await stored();
  const edit = { currentName: 'prod', ...oauth, clientSecret: 'wrong' };
  expect(await refused(call('PUT /connections/:currentName', edit))).toMatchObject({
    code: 'sign_in_refused',
  });
  expect(await stored()).toEqual(before);
});

test('a connection keeps its type', async () => {
  const { call, apply } = await createConfiguredApi(shop);
  await call('POST /connections', prod());
  const error = await refused(
    apply({ connections: [prod({ name: 'shop' })], queues: [{ name: 'back', target: 'prod' }] }),
  );
  expect(error.problems.map(({ path }) => path.join('.'))).toEqual(['connections.0.type']);
});

test('a test of a saved connection is kept until its settings change', async () => {
  const { call } = await createConfiguredApi(shop);
  const { updatedAt } = await call('POST /connections', prod());
  const lastTest = await call('POST /connections/:name/test', { name: 'prod' });
  expect(lastTest.steps).toContainEqual(
    expect.objectContaining({ name: 'sign-in', outcome: 'passed' }),
  );
  expect(await call('GET /connections/:name', { name: 'prod' })).toMatchObject({
    lastTest,
    updatedAt,
  });
  const edit = { currentName: 'prod', ...prod({ password: '', maxConcurrency: 2 }) };
  expect(await call('PUT /connections/:currentName', edit)).toMatchObject({ lastTest: null });
});

test('a test of a form borrows stored secrets only for the same address', async () => {
  const { call } = await createConfiguredApi(shop);
  await call('POST /connections', prod());
  const tryOut = (settings) =>
    call('POST /connections/test', { currentName: 'prod', ...prod({ password: '', ...settings }) });
  expect((await tryOut({})).outcome).not.toBe('failed');
  expect((await tryOut({ password: 'wrong' })).outcome).toBe('failed');
  const moved = await refused(tryOut({ url: sandbox.url.replace('127.0.0.1', 'localhost') }));
  expect(moved.problems).toEqual([
    { path: ['password'], message: 'Enter "password" again, since the address changed.' },
  ]);
});
