import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startSandbox } from '@/sandbox';
import { refused } from '@/testing/api';
import { createConfiguredApi, createShop, ordersShare } from '@/testing/configuration';
import { readConfigFile } from './file';
import { requireRightToRun } from './rights';

let shop;
beforeAll(async () => {
  shop = await createShop();
});

const closed = (options = {}) =>
  ordersShare({ name: 'closed', condition: 'state=closed', ...options });
const back = (options = {}) => ({ name: 'back', archive: 'closed', ...options });
const database = (name) => ({ name, type: 'postgres', url: shop.href });
const faults = async (call) => (await refused(call)).problems.map(({ path }) => path.join('.'));

async function instance() {
  const sandbox = await startSandbox({ incidents: 5 });
  onTestFinished(() => sandbox.close());
  return { url: sandbox.url, password: sandbox.credentials.sync.password };
}

async function withArchive(options) {
  const api = await createConfiguredApi(shop);
  await api.apply({ archives: [closed(options)] });
  const addRun = (name, data) =>
    api.engine.db.run.create({
      data: { share: { connect: { name } }, kind: 'archive', startedBy: 'test', ...data },
    });
  const finished = { status: 'completed', startedAt: new Date(), finishedAt: new Date() };
  return { ...api, addRun, finish: (name, data) => addRun(name, { ...finished, ...data }) };
}

test('a file sets up an archive and its restore, and the export changes nothing', async () => {
  const { apply, call } = await createConfiguredApi(shop);
  const file = readConfigFile(`
queues:
  - { name: wide, target: warehouse, children: 4 }
archives:
  - { name: closed, source: shop, table: orders, queue: wide, condition: "state=closed", purge: false }
restores:
  - { name: bring-back, archive: closed }
  - { name: by-hand, queue: wide, table: orders, asOfRun: 2 }
`);
  const { items } = await apply(file.config);
  expect(items.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'queue wide',
    'queue to-shop',
    'archive closed',
    'restore bring-back',
    'restore by-hand',
  ]);
  expect(await call('GET /restores')).toMatchObject([
    { name: 'bring-back', source: 'warehouse', target: 'shop', config: { archive: 'closed' } },
    { name: 'by-hand', source: 'warehouse', target: 'shop', config: { queue: 'wide', asOfRun: 2 } },
  ]);
  expect(await call('GET /shares')).toEqual([]);

  const { yaml } = await call('GET /config/export');
  for (const { config } of [file, readConfigFile(yaml)]) {
    const again = await apply(config);
    expect(again.items.filter(({ action }) => action !== 'unchanged')).toEqual([]);
  }
  expect(yaml).toContain('children: 4');
});

test("a restore of an instance's archive leads back to the instance", async () => {
  const { apply, call } = await createConfiguredApi(shop);
  const { url, password } = await instance();
  const text = `
connections:
  - { name: prod, type: servicenow, url: "${url}", username: sync, password: "\${SN_PASSWORD}" }
queues:
  - { name: to-warehouse, target: warehouse }
shares:
  - { name: tickets, kind: bulk, source: prod, table: incident, queue: to-warehouse, condition: "active=true" }
subscribes:
  - { name: no-drafts, connection: warehouse, table: incident }
archives:
  - { name: closed, source: prod, table: incident, queue: to-warehouse, condition: "active=false", purge: false }
restores:
  - { name: bring-back, archive: closed }
`;
  const { warnings } = await apply(readConfigFile(text, { SN_PASSWORD: password }).config);
  expect(warnings).toEqual([]);
  expect(await call('GET /restores')).toMatchObject([{ source: 'warehouse', target: 'prod' }]);
});

test('shares, archives and restores have one set of names', async () => {
  const { apply, call } = await withArchive();
  const taken = await refused(apply({ shares: [ordersShare({ name: 'closed' })] }));
  expect(taken.message).toContain('There is already an archive named "closed".');
  const twins = { shares: [ordersShare()], restores: [back({ name: 'orders' })] };
  expect(await faults(apply(twins))).toEqual(['restores.0.name']);
  for (const route of ['GET /shares/:name', 'DELETE /shares/:name', 'DELETE /restores/:name']) {
    expect((await refused(call(route, { name: 'closed' }))).code).toBe('not_found');
  }
});

test('a compare is not a run of what it compares', async () => {
  const { apply, call, finish } = await withArchive();
  await apply({ shares: [ordersShare()] });
  const own = await finish('orders', { kind: 'bulk' });
  await finish('orders', { kind: 'compare', status: 'failed' });
  await finish('closed', { kind: 'compare' });

  expect(await call('GET /shares')).toMatchObject([{ latestRun: { id: own.id } }]);
  expect(await call('GET /archives')).toMatchObject([{ latestRun: null, hasRun: false }]);
  const { shares, activity } = await call('GET /overview', { timeZone: 'UTC' });
  expect(shares).toMatchObject([{ name: 'orders', lastRun: { id: own.id } }]);
  expect(activity.reduce((sum, { runs }) => sum + runs, 0)).toBe(1);
});

describe('an archive', () => {
  test('is checked against its table', async () => {
    const { apply } = await createConfiguredApi(shop);
    const archives = [closed({ condition: 'stat=1' }), closed({ name: 'b', table: 'order' })];
    expect(await faults(apply({ archives }))).toEqual(['archives.0.condition', 'archives.1.table']);
  });

  test('purges only with a condition that has a term', async () => {
    const { apply } = await createConfiguredApi(shop);
    for (const condition of ['', ' ', '^EQ', 'ORDERBYid']) {
      const error = await refused(apply({ archives: [closed({ purge: true, condition })] }));
      expect(error.message).toContain('archives[0].condition: An archive that purges needs');
    }
  });

  test('is not kept on an instance', async () => {
    const { apply } = await withArchive();
    const { url, password } = await instance();
    await apply({
      connections: [{ name: 'prod', type: 'servicenow', url, username: 'sync', password }],
      queues: [{ name: 'to-prod', target: 'prod' }],
    });
    expect(await faults(apply({ archives: [closed({ queue: 'to-prod' })] }))).toEqual([
      'archives.0.queue',
    ]);
    expect(await faults(apply({ queues: [{ name: 'out', target: 'prod' }] }))).toEqual([
      'queues.0.target',
    ]);
  });

  test('keeps its name, table, key and target once it has run', async () => {
    const { apply, call, finish } = await withArchive();
    await apply({
      queues: [
        { name: 'second', target: 'warehouse' },
        { name: 'elsewhere', target: 'shop' },
      ],
    });
    await finish('closed');
    const save = (options) =>
      call('PUT /archives/:currentName', { currentName: 'closed', ...closed(options) });

    expect(await faults(save({ name: 'renamed' }))).toEqual(['name']);
    expect(await faults(save({ table: 'customers', condition: '' }))).toEqual(['table']);
    expect(await faults(save({ key: ['id'] }))).toEqual(['key']);
    expect(await faults(save({ queue: 'elsewhere' }))).toEqual(['queue']);
    expect(await faults(save({ queue: undefined, target: 'shop' }))).toEqual(['target']);
    expect(await faults(apply({ queues: [{ name: 'out', target: 'shop' }] }))).toEqual([
      'queues.0.target',
    ]);
    const sneaky = { queues: [{ name: 'second', target: 'shop' }] };
    expect(await faults(apply({ ...sneaky, archives: [closed({ queue: 'second' })] }))).toContain(
      'archives.0.queue',
    );
    expect(await save({ queue: 'second', condition: 'state=old' })).toMatchObject({ hasRun: true });
  });

  test('cannot be deleted while a restore names it', async () => {
    const { call } = await withArchive();
    const before = Date.now();
    const { name } = await call('POST /archives/:name/restores', { name: 'closed' });
    expect(Number(/^Restore (\d+)$/.exec(name)[1])).toBeGreaterThanOrEqual(before);

    const error = await refused(call('DELETE /archives/:name', { name: 'closed' }));
    expect(error.message).toBe(`The archive "closed" is used by the restore "${name}".`);
    await call('DELETE /restores/:name', { name });
    await call('DELETE /archives/:name', { name: 'closed' });
    expect(await call('GET /archives')).toEqual([]);
  });
});

describe('a restore', () => {
  test('names an archive, or a queue and a table', async () => {
    const { apply } = await withArchive();
    const restores = [
      back({ queue: 'out' }),
      { name: 'neither' },
      { name: 'half', queue: 'out' },
      { name: 'foreign', queue: 'out', table: 'customers' },
      back({ name: 'lost', archive: 'close' }),
      back({ name: 'garbled', condition: '^ORa=1' }),
    ];
    expect(await faults(apply({ restores }))).toEqual([
      'restores.0.queue',
      'restores.1.archive',
      'restores.2.table',
      'restores.3.destination',
      'restores.4.archive',
      'restores.5.condition',
    ]);
  });

  test('can change from one way to the other', async () => {
    const { apply, call } = await withArchive();
    await apply({ restores: [back()] });
    await apply({ restores: [{ name: 'back', queue: 'out', table: 'orders' }] });
    await call('DELETE /archives/:name', { name: 'closed' });
    const { config } = await call('GET /restores/:name', { name: 'back' });
    expect(config).toMatchObject({ queue: 'out', destination: 'shop' });
    expect(config.archive).toBeUndefined();
  });

  test('follows its archive, and keeps a destination of its own', async () => {
    const { apply, call } = await withArchive();
    await apply({
      connections: [database('copy')],
      restores: [back(), back({ name: 'own', destination: 'shop' })],
    });
    const moved = closed({ name: 'old', source: 'copy', queue: undefined, target: 'shop' });
    await call('PUT /archives/:currentName', { currentName: 'closed', ...moved });
    const ends = [
      { source: 'shop', target: 'copy', config: { archive: 'old' } },
      { source: 'shop', target: 'shop', config: { archive: 'old' } },
    ];
    expect(await call('GET /restores')).toMatchObject(ends);

    await apply({ queues: [{ name: 'to-copy', target: 'warehouse' }] });
    expect(await call('GET /restores')).toMatchObject(ends);
  });

  test('stays where it is while it runs', async () => {
    const { apply, addRun } = await withArchive();
    await apply({ restores: [back()] });
    await addRun('back', { kind: 'restore' });
    const error = await refused(apply({ restores: [back({ destination: 'warehouse' })] }));
    expect(error).toMatchObject({ code: 'conflict' });
    expect(error.message).toContain('restores[0].destination');
    const swap = { archives: [closed({ name: 'other' })], restores: [back({ archive: 'other' })] };
    expect(await faults(apply(swap))).toEqual(['restores.0.archive']);
  });
});

test('only an admin saves or runs what purges or overwrites', async () => {
  const { apply, addUser, engine } = await withArchive({ purge: true });
  const operator = await addUser('operator');
  const applyAs = (config) => operator.call('POST /config/apply', { config });
  const forbidden = async (config) => (await refused(applyAs(config))).message;

  expect(await forbidden({ restores: [back()] })).toContain('make the first queue to "shop"');
  await apply({ restores: [back({ name: 'replace', overwrite: true })] });
  await applyAs({ archives: [closed({ purge: true })], restores: [back()] });
  expect(await forbidden({ restores: [back({ overwrite: true })] })).toContain('overwrites');
  expect(await forbidden({ archives: [closed({ purge: true, condition: 'id>0' })] })).toContain(
    'Only an admin may save the archive "closed", which purges',
  );

  const [harmless, ...hazardous] = await engine.db.share.findMany({ orderBy: { name: 'asc' } });
  requireRightToRun(operator, harmless);
  expect(hazardous).toHaveLength(2);
  for (const share of hazardous) {
    expect(() => requireRightToRun(operator, share)).toThrow(`Only an admin may run`);
    requireRightToRun({ role: 'admin' }, share);
  }
});
