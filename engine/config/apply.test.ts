import { beforeAll, describe, expect, test } from 'vitest';
import { refused } from '@/testing/api';
import {
  createConfiguredApi,
  createShop,
  deadDatabase,
  ordersShare,
} from '@/testing/configuration';
import { applyConfig } from './apply';
import { readConfigFile } from './file';

let shop;
beforeAll(async () => {
  shop = await createShop();
});

const actions = ({ items }) => items.map(({ kind, name, action }) => `${kind} ${name} ${action}`);
const places = ({ problems }) =>
  problems.map(({ path, message }) => `${path.join('.')}: ${message}`);
const database = (name, url = shop.href) => ({ name, type: 'postgres', url });

test('reports what it did to each item, and a dry run says the same but does nothing', async () => {
  const { apply, stored, call } = await createConfiguredApi(shop);
  const config = {
    connections: [{ name: 'shop', type: 'postgres' }, database('second')],
    queues: [{ name: 'out', target: 'second' }],
    shares: [ordersShare({ source: 'second' })],
  };
  const before = await stored();
  const rehearsal = await apply(config, true);
  expect(await stored()).toEqual(before);
  expect(await apply(config)).toEqual(rehearsal);
  expect(actions(rehearsal)).toEqual([
    'connection shop unchanged',
    'connection second created',
    'queue out updated',
    'share orders created',
  ]);
  expect((await call('GET /audit', { limit: 3 })).entries).toMatchObject([
    { action: 'share.created', subject: 'orders' },
    { action: 'queue.updated', subject: 'out', detail: 'changed target' },
    { action: 'connection.created', subject: 'second' },
  ]);

  const after = await stored();
  expect((await apply(config)).items.every(({ action }) => action === 'unchanged')).toBe(true);
  expect(await stored()).toEqual(after);
});

test('an option that a file no longer gives returns to its default', async () => {
  const { apply, call } = await createConfiguredApi(shop);
  await apply({ shares: [ordersShare({ limit: 5, condition: 'state=open' })] });
  expect((await apply({ shares: [ordersShare()] })).items[0].changedFields).toEqual([
    'condition',
    'limit',
  ]);
  const { config } = await call('GET /shares/:name', { name: 'orders' });
  expect([config.limit, config.condition]).toEqual([undefined, '']);
});

test('bad input names every cause and place, and changes nothing', async () => {
  const { apply, stored } = await createConfiguredApi(shop);
  const stranger = Object.assign(new URL(shop), { username: 'stranger' });
  const before = await stored();
  const error = await refused(
    apply({
      connections: [database('good'), database('locked', stranger.href), database('blank', '')],
      queues: [{ name: 'astray', target: 'warehose' }],
      shares: [
        ordersShare({ name: 'fine', source: 'good' }),
        ordersShare({ name: 'a', table: 'ordres' }),
        ordersShare({ name: 'b', condition: 'stat=open', fields: ['note', 'nte'] }),
        ordersShare({ name: 'b', queue: 'nowhere' }),
        ordersShare({ name: 'c', source: 'locked' }),
      ],
    }),
  );
  expect(places(error)).toEqual(
    [
      /^connections.1: The connection "locked" does not work.*stranger/,
      /^connections.2.url: "url" is required/,
      /^queues.0.target: There is no connection named "warehose". Did you mean warehouse\?/,
      /^shares.1.table: .*ordres/,
      /^shares.2.condition: .*stat.*Did you mean state\?/,
      /^shares.2.fields.1: .*nte/,
      /^shares.3.name: An earlier share here is also named "b"/,
      /^shares.3.queue: There is no queue named "nowhere"/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(JSON.stringify(error.problems)).not.toContain(shop.password);
  expect(await stored()).toEqual(before);
});

test('what cannot be checked for an outage is saved with a warning', async () => {
  const { apply } = await createConfiguredApi(shop);
  const applied = await apply({
    connections: [database('dead', await deadDatabase())],
    shares: [ordersShare({ source: 'dead' })],
  });
  expect(actions(applied)).toEqual(['connection dead created', 'share orders created']);
  expect(applied.warnings).toEqual([
    {
      path: ['connections', 0],
      message: expect.stringMatching(/"dead" was not checked.*127.0.0.1/),
    },
    { path: ['shares', 0], message: expect.stringMatching(/"orders" was not checked/) },
  ]);
  expect(JSON.stringify(applied)).not.toContain('dead-secret');
});

test('a condition that does not parse is refused even in an outage', async () => {
  const { apply } = await createConfiguredApi(shop);
  const config = {
    connections: [database('dead', await deadDatabase())],
    shares: [ordersShare({ source: 'dead', condition: 'state' })],
  };
  expect(await refused(apply(config))).toMatchObject({
    code: 'invalid_condition',
    problems: [{ path: ['shares', 0, 'condition'] }],
  });
});

test('applies that race each create an item once', async () => {
  const { apply } = await createConfiguredApi(shop);
  const results = await Promise.all([1, 2, 3].map(() => apply({ shares: [ordersShare()] })));
  expect(results.flatMap(actions).sort()).toEqual([
    'share orders created',
    'share orders unchanged',
    'share orders unchanged',
  ]);
});

test('an operator may change shares only, and cannot try a secret', async () => {
  const { addUser, stored } = await createConfiguredApi(shop);
  const { call } = await addUser('operator');
  const apply = (config) =>
    call('POST /config/apply', { config: { shares: [ordersShare()], ...config } });
  const before = await stored();
  for (const config of [
    { queues: [{ name: 'out', target: 'shop' }] },
    { connections: [{ name: 'shop', type: 'postgres', maxConcurrency: 9 }] },
    { connections: [database('shop')] },
  ]) {
    expect(await refused(apply(config))).toMatchObject({ code: 'forbidden' });
  }
  expect(await stored()).toEqual(before);
  const exported = readConfigFile((await call('GET /config/export')).yaml).config;
  expect(actions(await apply({ ...exported, shares: [ordersShare()] }))).toContain(
    'share orders created',
  );
});

test("only the demo marks items as its own, and it leaves others' alone", async () => {
  const { engine, apply, call } = await createConfiguredApi(shop);
  const asDemo = (config) =>
    applyConfig(engine, { name: 'demo', role: 'admin' }, config, { demo: true });
  expect(await refused(apply({ shares: [ordersShare({ demo: true })] }))).toMatchObject({
    problems: [{ path: ['shares', 0, 'demo'] }],
  });
  expect(await refused(asDemo({ connections: [database('shop')] }))).toMatchObject({
    code: 'conflict',
  });
  await asDemo({ connections: [database('used'), database('spare')], shares: [ordersShare()] });
  await apply({
    shares: [ordersShare({ limit: 1 }), ordersShare({ name: 'mine', source: 'used' })],
  });
  expect(await call('GET /shares')).toMatchObject([
    { name: 'mine', demo: false },
    { name: 'orders', demo: true },
  ]);

  const { connections, shares } = readConfigFile((await call('GET /config/export')).yaml).config;
  expect([...connections, ...shares].map(({ name }) => name)).toEqual([
    'shop',
    'used',
    'warehouse',
    'mine',
  ]);
});

describe('an export', () => {
  const config = () => ({
    connections: [database('1st db'), database('1st-db')],
    shares: [
      ordersShare({
        name: '007',
        condition: 'noteLIKE${x}: #1',
        fields: ['note'],
        insertOnly: true,
        limit: 3,
      }),
      ordersShare({ name: 'null', table: 'customers', ids: ['012', 'no', ['1e3']] }),
    ],
  });

  test('has references for secrets and no defaults, and changes nothing when applied', async () => {
    const { apply, call, stored } = await createConfiguredApi(shop);
    await apply(config());
    const { yaml } = await call('GET /config/export');
    expect(yaml).not.toContain(shop.password);
    expect(yaml).not.toMatch(/maxConcurrency|encryption|kind|journals/);
    expect(yaml.match(/url: .*/g)).toEqual(
      ['_1ST_DB_URL', '_1ST_DB_URL_2', 'SHOP_URL', 'WAREHOUSE_URL'].map(
        (name) => `url: \${${name}:-}`,
      ),
    );
    const before = await stored();
    await apply(readConfigFile(yaml).config);
    expect(await stored()).toEqual(before);
  });

  test("does not name one of Shareline's own variables", async () => {
    const { apply, call } = await createConfiguredApi(shop);
    await apply({ connections: [database('database')] });
    expect((await call('GET /config/export')).yaml).toContain('url: ${DATABASE_URL_2:-}');
  });

  test('sets up the same elsewhere, given the secrets', async () => {
    const [here, there] = [await createConfiguredApi(shop), await createConfiguredApi(shop)];
    await here.apply(config());
    const { yaml } = await here.call('GET /config/export');
    await there.apply(
      readConfigFile(yaml, { _1ST_DB_URL: shop.href, _1ST_DB_URL_2: shop.href }).config,
    );
    const configs = async ({ call }) => (await call('GET /shares')).map((share) => share.config);
    expect(await configs(there)).toEqual(await configs(here));
    expect(await there.call('GET /config/export')).toEqual({ yaml });
  });
});
