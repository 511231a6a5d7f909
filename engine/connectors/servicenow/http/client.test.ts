import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect, copiedFields, listen, openInstance } from '@/testing/servicenow';

const limits = (requests) => requests.map(({ params }) => Number(params.get('sysparm_limit')));

describe('quota timeouts', () => {
  const forms = ['timeoutError', 'timeoutPartial', 'timeoutMalformed', 'timeoutCutOff'];

  test.each(forms)('%s discards the page, halves it and keeps the cursor', async (form) => {
    const { sandbox, select, read, readable, requests } = await openInstance({ incidents: 200 });
    const selection = await select('incident');
    sandbox.failNext(form, { match: /sys_id>/ });
    requests.length = 0;
    expect((await read(selection, { pageSize: 40 })).ids).toEqual(readable('incident'));
    expect(limits(requests).slice(0, 7)).toEqual([40, 40, 20, 25, 31, 39, 40]);
    expect(requests[2].params.get('sysparm_query')).toBe(requests[1].params.get('sysparm_query'));
  });

  test('a quota of a few rows still lets everything through, and no limit is zero', async () => {
    const { sandbox, select, read, readable, requests } = await openInstance();
    const selection = await select('incident');
    sandbox.setFaults({ quota: { values: 100 } });
    const { ids } = await read(selection, { fields: copiedFields(selection.table) });
    expect(ids).toEqual(readable('incident'));
    expect(Math.min(...limits(requests))).toBe(1);
  });

  test('a page of huge records is abandoned for smaller ones', async () => {
    const { data, select, read } = await openInstance({ incidents: 0 });
    const description = 'x'.repeat(2 ** 20);
    for (let index = 0; index < 20; index++) data.insert('incident', { description });
    const { pages, rows } = await read(await select('incident'), {
      fields: ['sys_id', 'description'],
    });
    expect(rows).toHaveLength(20);
    expect(Math.max(...pages.map(({ batch }) => batch.size))).toBeLessThan(16);
  });
});

describe('brief trouble', () => {
  const faults = [
    'rateLimit',
    'rateLimitBare',
    'empty202',
    'nullBody',
    'emptyArrayBody',
    'html502',
    'html503',
    'hibernation',
    'dropConnection',
  ];

  test.each(faults)('%s is ridden out', async (fault) => {
    const { sandbox, select, read, readable } = await openInstance();
    const selection = await select('incident');
    sandbox.failNext(fault);
    expect(await read(selection)).toMatchObject({ ids: readable('incident'), hidden: 0 });
    expect(sandbox.stats().faults).toEqual({ [fault]: 1 });
  });

  test('an abort ends the retries with its own reason', async () => {
    const { sandbox, select, read } = await openInstance();
    const selection = await select('incident');
    sandbox.setFaults({ html503: 1 });
    const controller = new AbortController();
    const reading = read(selection, { signal: controller.signal });
    await vi.waitUntil(() => sandbox.stats().faults.html503 > 2, { timeout: 10_000 });
    controller.abort(new Error('Paused'));
    await expect(reading).rejects.toThrow('Paused');
  });
});

describe('lasting trouble', () => {
  test('ends in a passing error, after few requests', async () => {
    const { sandbox, source } = await openInstance({ faults: { html503: 1 } });
    await expect(source.describe('incident')).rejects.toMatchObject({
      code: 'unavailable',
      passing: true,
    });
    expect(sandbox.stats().requests).toBeLessThan(25);
  });

  test('hibernation is never an empty table', async () => {
    const { sandbox, select, read } = await openInstance();
    const selection = await select('incident');
    sandbox.setFaults({ hibernation: 1 });
    await expect(read(selection)).rejects.toThrow(
      'The instance is unavailable: it is hibernating.',
    );
  });

  test('a long Retry-After is a hold until then', async () => {
    const { sandbox, source } = await openInstance({
      faults: { rateLimit: 1, retryAfterSeconds: 1800 },
    });
    const error = await source.describe('incident').catch((error) => error);
    expect(error.code).toBe('on_hold');
    expect((error.retryAt - Date.now()) / 60_000).toBeCloseTo(30, 0);
    expect(sandbox.stats().requests).toBe(1);
  });

  test('a refused connection names the host', async () => {
    const { sandbox, source } = await openInstance();
    await sandbox.close();
    await expect(source.describe('incident')).rejects.toMatchObject({
      code: 'unreachable',
      message: expect.stringContaining(new URL(sandbox.url).host),
    });
  });

  test('a redirect is reported and not followed', async () => {
    const { sandbox, signIn, requests } = await openInstance();
    const location = `${sandbox.url}/login?ticket=secret`;
    const url = await listen((_, response) => response.writeHead(302, { location }).end());
    const describing = connect({ ...signIn, url }).source.describe('incident');
    await expect(describing).rejects.toThrow(`The instance redirects to ${sandbox.url}/login.`);
    expect(requests).toEqual([]);
  });

  test('a lower URL limit than usual is named', async () => {
    const url = await listen((_, response) => response.writeHead(414).end('<h1>Too long</h1>'));
    await expect(connect({ url }).source.describe('incident')).rejects.toMatchObject({
      code: 'too_large',
    });
  });
});

describe('load limits', () => {
  const slow = { concurrency: 20, requestMs: 50, valueMicros: 0, queue: 20 };
  const times = (count, act) => Promise.all(Array.from({ length: count }, act));

  test('two workers share one cap', async () => {
    const { sandbox, signIn } = await openInstance({ speed: slow });
    const id = crypto.randomUUID();
    const workers = [1, 2].map(() => connect({ ...signIn, maxConcurrency: 3 }, id).source);
    await times(24, (_, index) => workers[index % 2].settledAt());
    expect(sandbox.stats().peakConcurrency).toBeOneOf([2, 3]);
  });

  test('429s lower the concurrency', async () => {
    const { sandbox, source } = await openInstance({ speed: slow }, { maxConcurrency: 16 });
    sandbox.failNext('rateLimitBare', { times: 2 });
    await source.settledAt();
    await times(8, () => source.settledAt());
    expect(sandbox.stats().peakConcurrency).toBeLessThanOrEqual(4);
  });

  test('a page that takes many times the usual lowers the concurrency', async () => {
    const { sandbox, source, select } = await openInstance({ incidents: 2500 });
    const selection = await select('incident');
    const columns = selection.table.columns.filter(({ displayOf }) => !displayOf);
    const pages = source.read(selection, columns)[Symbol.asyncIterator]();
    const startedAt = performance.now();
    await pages.next();
    sandbox.setSpeed({ ...slow, requestMs: 1100 + 15 * (performance.now() - startedAt) });
    await pages.next();
    sandbox.setSpeed(slow);
    await times(3, () => source.settledAt());
    expect(sandbox.stats().peakConcurrency).toBeLessThanOrEqual(2);
  });

  test('two workers share one hourly budget', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2030-01-01T10:20:00Z') });
    onTestFinished(() => vi.useRealTimers());
    const { sandbox, signIn } = await openInstance();
    const id = crypto.randomUUID();
    const [one, other] = [1, 2].map(
      () => connect({ ...signIn, hourlyRequestBudget: 3 }, id).source,
    );
    await Promise.all([one.settledAt(), one.settledAt(), other.settledAt()]);
    const retryAt = new Date('2030-01-01T11:00:00Z');
    await expect(other.settledAt()).rejects.toMatchObject({ code: 'on_hold', retryAt });
    expect(sandbox.stats().requests).toBe(3);
    vi.setSystemTime(retryAt);
    await other.settledAt();
  });

  test('quiet hours hold runs, but not people', async () => {
    const clock = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16);
    const quietHours = { from: clock(-1), to: clock(1) };
    const { connector, source, select, read } = await openInstance({}, { quietHours });
    const selection = await select('incident');
    const hold = { code: 'on_hold', retryAt: expect.any(Date) };
    await expect(read(selection)).rejects.toMatchObject(hold);
    await expect(source.downloadAttachment('id', 'unused')).rejects.toMatchObject(hold);

    expect(await source.count(selection)).toBe(30);
    expect((await read(selection, { interactive: true })).ids).toHaveLength(30);
    expect((await connector.test()).map(({ outcome }) => outcome)).not.toContain('failed');
  });
});
