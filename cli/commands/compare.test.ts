import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createFolder, shareline, startServer } from '@/testing/command';
import { createDatabase, sql } from '@/testing/databases';

test('compare exits 0 only once the source and the target agree', async () => {
  const { folder, remove } = createFolder();
  const dataDir = path.join(folder, 'data');
  const server = await startServer(dataDir);
  onTestFinished(() => server.stop().then(remove));
  const command = (...args) => shareline([...args, '--data-dir', dataDir]);
  const [shop, warehouse] = [await createDatabase(), await createDatabase()];
  await sql(
    shop,
    `CREATE TABLE item (id int PRIMARY KEY, name text);
    INSERT INTO item SELECT n, 'Item' FROM generate_series(1, 100) n`,
  );
  await server.api('POST /config/apply', {
    config: {
      connections: [
        { name: 'shop', type: 'postgres', url: shop },
        { name: 'warehouse', type: 'postgres', url: warehouse },
      ],
      queues: [{ name: 'out', target: 'warehouse' }],
      shares: [{ name: 'items', source: 'shop', table: 'item', queue: 'out' }],
    },
  });
  const ran = await command('run', 'items');
  expect(ran.code, ran.stderr).toBe(0);
  await sql(shop, `UPDATE item SET name = 'New' WHERE id = 1`);

  expect(await command('compare', 'items', '--quick')).toMatchObject({
    code: 0,
    stdout: 'They agree: 100 identical.\n',
  });
  expect(await command('compare', 'items')).toMatchObject({
    code: 1,
    stdout: 'They differ: 99 identical, 1 different.\n  different: item ["1"] in ["name"]\n',
  });

  await sql(shop, 'DELETE FROM item WHERE id > 50');
  const held = await command('compare', 'items', '--repair', '--json');
  expect(held.code).toBe(1);
  expect(JSON.parse(held.stdout)).toMatchObject({
    agrees: false,
    repaired: 1,
    deleted: 0,
    error: expect.stringContaining('--approve-deletes 50'),
  });
  expect(await command('compare', 'items', '--repair', '--approve-deletes', '50')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('They agree now: 50 identical, 50 extra, 50 deleted.'),
  });

  const unknown = await command('compare', 'nothing', '--json');
  expect(unknown.code).toBe(1);
  expect(JSON.parse(unknown.stdout)).toMatchObject({ status: 'failed', agrees: false });
});
