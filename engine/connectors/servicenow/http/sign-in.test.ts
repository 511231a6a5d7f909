import { expect, test } from 'vitest';
import { explain } from '@/engine/errors';
import { connect, openInstance } from '@/testing/servicenow';

const secrets = {
  basic: 'password',
  'oauth-client-credentials': 'clientSecret',
  'oauth-password': 'password',
  'oauth-refresh-token': 'refreshToken',
  'api-key': 'apiKey',
};
const oauthKinds = Object.keys(secrets).filter((auth) => auth.startsWith('oauth'));

async function signedIn(auth, overrides = {}) {
  const { sandbox, signIn } = await openInstance();
  const { oauth, apiKey } = sandbox.credentials;
  return { sandbox, ...connect({ ...signIn, ...oauth, apiKey, auth, ...overrides }) };
}

test.each(Object.keys(secrets))('%s signs in', async (auth) => {
  const { source } = await signedIn(auth);
  expect((await source.describe('incident')).name).toBe('incident');
});

test.each(Object.entries(secrets))('%s with a wrong %s is tried once', async (auth, secret) => {
  const { sandbox, source } = await signedIn(auth, { [secret]: 'mistyped' });
  const errors = await Promise.all(
    [1, 2, 3, 4, 5].map(() => source.settledAt().catch((error) => error)),
  );
  errors.push(await source.describe('incident').catch((error) => error));
  expect(errors).toMatchObject(Array(6).fill({ code: 'sign_in_refused', passing: false }));
  expect(explain(errors[0])).not.toContain('mistyped');
  expect(sandbox.stats().requests).toBe(1);
  if (auth === 'basic') expect(errors[0].remedy).toContain('snc_basic_auth_api_access');
});

test.each(oauthKinds)('%s gets one new token for all requests that meet a 401', async (auth) => {
  const { sandbox, source } = await signedIn(auth);
  const together = () => Promise.all([1, 2, 3, 4].map(() => source.settledAt()));
  await together();
  sandbox.expireTokens();
  await together();
  expect(sandbox.stats().tokensIssued).toBe(2);
});

test('a retry after a wait that outlasts the token carries a new one', async () => {
  const { sandbox, source } = await signedIn('oauth-client-credentials');
  sandbox.setFaults({ tokenSeconds: 1, retryAfterSeconds: 2 });
  sandbox.failNext('rateLimit');
  const tokens = [];
  sandbox.onRequest(
    ({ method, headers }) => method === 'GET' && tokens.push(headers.authorization),
  );
  await source.settledAt();
  expect(tokens[1]).not.toBe(tokens[0]);
});

test('trouble at the token endpoint is not a refusal', async () => {
  const { sandbox, source } = await signedIn('oauth-password');
  for (const fault of ['html502', 'hibernation', 'dropConnection'])
    sandbox.failNext(fault, { match: /oauth/ });
  await source.settledAt();
  expect(Object.keys(sandbox.stats().faults)).toHaveLength(3);
});

test('a token that is refused twice is a refused sign-in', async () => {
  const { sandbox, source } = await signedIn('oauth-client-credentials');
  sandbox.setFaults({ tokenExpiry: 1 });
  await expect(source.settledAt()).rejects.toMatchObject({ code: 'sign_in_refused' });
  expect(sandbox.stats().tokensIssued).toBe(2);
});

test('an API key may be pasted with its line end, but not hold one', async () => {
  const { sandbox, signIn } = await openInstance();
  const withKey = (apiKey) => connect({ ...signIn, auth: 'api-key', apiKey }).source.settledAt();
  await withKey(`${sandbox.credentials.apiKey}\n`);
  await expect(withKey('one\ntwo')).rejects.toMatchObject({ code: 'invalid_input' });
});
