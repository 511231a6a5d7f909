import { createHash } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { faultNames, modelledSeconds } from '@/sandbox';
import { openSandbox } from '@/testing/sandbox';

const page = ['table/incident', { sysparm_limit: 4, sysparm_fields: 'number' }];
const sha256 = (bytes) => createHash('sha256').update(Buffer.from(bytes)).digest('hex');

function grant({ url, credentials: { oauth } }, form) {
  const client = { client_id: oauth.clientId, client_secret: oauth.clientSecret };
  const body = new URLSearchParams({ ...client, ...form });
  return fetch(`${url}/oauth_token.do`, { method: 'POST', body });
}

const bearer = ({ access_token }) => ({
  as: null,
  headers: { authorization: `Bearer ${access_token}` },
});

test('each grant and the API key sign in, until the token expires', async () => {
  const sandbox = await openSandbox();
  const { credentials, call } = sandbox;
  const status = async (init) => (await call(...page, init)).status;
  const token = async (form) => (await grant(sandbox, form)).json();
  expect(await status({ as: null })).toBe(401);
  expect(await status({ as: null, headers: { 'x-sn-apikey': credentials.apiKey } })).toBe(200);
  const wrong = { grant_type: 'password', username: 'itil', password: 'wrong' };
  expect((await grant(sandbox, wrong)).status).toBe(401);

  const client = await token({ grant_type: 'client_credentials' });
  const user = await token({ grant_type: 'password', ...credentials.itil });
  expect(client).not.toHaveProperty('refresh_token');
  expect([await status(bearer(client)), await status(bearer(user))]).toEqual([200, 200]);

  vi.setSystemTime(Date.now() + 1801_000);
  onTestFinished(() => vi.useRealTimers());
  expect(await status(bearer(user))).toBe(401);
  const renewed = await token({ grant_type: 'refresh_token', refresh_token: user.refresh_token });
  expect(await status(bearer(renewed))).toBe(200);
});

test.each([
  ['timeoutError', 500, /^{"error":{"message":"Transaction cancelled/],
  ['timeoutPartial', 200, /^{"result":\[{.*},""\],"error":.*"status":"failure"}$/],
  ['timeoutMalformed', 200, /}{"error":{"message":"Transaction cancelled/],
  ['timeoutCutOff', 200, /^{"result":\[{[^\]]*}$/],
  ['rateLimit', 429, /Rate limit exceeded/],
  ['rateLimitBare', 429, /Rate limit exceeded/],
  ['empty202', 202, /^$/],
  ['nullBody', 200, /^null$/],
  ['emptyArrayBody', 200, /^\[\]$/],
  ['html502', 502, /^<html>/],
  ['html503', 503, /^<html>/],
  ['hibernation', 200, /instance-hibernating-page/],
])('%s spoils one request', async (name, status, body) => {
  const { call, result, failNext, stats } = await openSandbox();
  failNext(name);
  const response = await call(...page);
  expect([response.status, await response.text()]).toEqual([status, expect.stringMatching(body)]);
  expect(response.headers.has('retry-after')).toBe(name === 'rateLimit');
  expect(await result(...page)).toHaveLength(4);
  expect(stats()).toMatchObject({ requests: 2, faults: { [name]: 1 } });
});

test('a write that times out has committed, and one answered with 202 has not', async () => {
  const { call, failNext, data } = await openSandbox({ incidents: 0 });
  for (const name of ['empty202', 'timeoutError']) {
    failNext(name);
    await call('table/incident', {}, { method: 'POST', json: { short_description: name } });
  }
  expect(data.query('incident')).toMatchObject([{ short_description: 'timeoutError' }]);
});

test('a quota cancels only the pages that are too large', async () => {
  const { call } = await openSandbox({ faults: { quota: { values: 4, form: 'timeoutError' } } });
  expect((await call(...page)).status).toBe(200);
  expect((await call(page[0], { ...page[1], sysparm_limit: 5 })).status).toBe(500);
});

test("'all' fires every fault, yet never three in a row", async () => {
  const sandbox = await openSandbox({ incidents: 2000 });
  const { call, data, stats } = sandbox;
  const client = await (await grant(sandbox, { grant_type: 'client_credentials' })).json();
  const [file] = data.query('sys_attachment');
  sandbox.setFaults('all');
  const fired = () => Object.values(stats().faults).reduce((sum, count) => sum + count, 0);
  let pattern = '';
  for (let n = 0; n < 300; n++) {
    const before = fired();
    const target = n % 3 ? page : [`attachment/${file.sys_id}/file`, {}];
    await call(...target, bearer(client))
      .then((response) => response.arrayBuffer())
      .catch(() => {});
    pattern += fired() - before;
  }
  expect(Object.keys(stats().faults).sort()).toEqual([...faultNames].sort());
  expect(pattern).not.toContain('111');
  expect(data.count('incident', 'sys_id>6^sys_id<6c', { as: 'sync' })).toBe(0);
  expect(data.count('incident', '', { as: 'sync' })).toBeGreaterThan(1850);
});

test('a skewed clock shows in the Date header and in stamps', async () => {
  const { call, data } = await openSandbox({ faults: { clockSkewSeconds: -7200 } });
  const stamped = `${data.insert('incident').sys_updated_on}Z`;
  for (const time of [(await call(...page)).headers.get('date'), stamped]) {
    expect((Date.now() - Date.parse(time)) / 3_600_000).toBeCloseTo(2, 1);
  }
});

test('attachments match their hash, unless a fault spoils the download', async () => {
  const { call, result, data, failNext } = await openSandbox();
  const download = async ({ sys_id }) => (await call(`attachment/${sys_id}/file`)).arrayBuffer();
  const parent = { table_name: 'incident', table_sys_id: data.query('incident')[1].sys_id };
  const form = new FormData();
  for (const entry of Object.entries(parent)) form.set(...entry);
  form.set('file', new File(['in a form'], 'form.txt'));
  const posted = await result('attachment/upload', {}, { method: 'POST', body: form });
  const raw = { method: 'POST', body: 'as it is' };
  const file = await result('attachment/file', { ...parent, file_name: 'é.txt' }, raw);
  expect([posted.hash, file.hash]).toEqual([sha256('in a form'), sha256('as it is')]);

  const listed = await result('attachment');
  expect(listed).toHaveLength(12);
  for (const item of listed) expect(sha256(await download(item))).toBe(item.hash);
  for (const fault of ['corruptDownload', 'truncatedDownload']) {
    failNext(fault);
    expect(sha256(await download(file))).not.toBe(file.hash);
  }
  failNext('dropConnection');
  await expect(download(file)).rejects.toThrow();
});

test('the modelled instance serves four, queues fifty and refuses the rest', async () => {
  const { call, onRequest, stats } = await openSandbox({ speed: { requestMs: 1 } });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const hook = vi.fn(() => held);
  onRequest(hook);
  const responses = Array.from({ length: 57 }, () => call(...page));
  await vi.waitFor(() => expect(stats().faults.queueFull).toBe(3), 30_000);
  expect(hook).toHaveBeenCalledTimes(4);
  release();
  const served = (await Promise.all(responses)).filter(({ ok }) => ok);
  expect([served.length, stats().values]).toEqual([54, 54 * 4]);
  expect(modelledSeconds(10, 20_000 * 63)).toBeCloseTo(20.285);
});
