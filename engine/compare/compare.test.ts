import { describe, expect, test } from 'vitest';
import { readFailures } from '@/engine/runs/history';
import { withArchives } from '@/testing/archives';
import { createDatabase, sql } from '@/testing/databases';
import { contentOf, eventually, fromDatabase, fromInstance, holdOpen } from '@/testing/runs';
import { findComparison, requestComparison } from './comparison';
import { mostKept, readDifferences } from './findings';
import { compareOptionsSchema } from './options';

const admin = { name: 'test', role: 'admin' };

function withCompare(runner) {
  const { engine } = runner;
  const request = (name, options = {}, actor = admin) =>
    requestComparison(engine, actor, name, compareOptionsSchema.parse(options));
  const outcome = async (id) => findComparison(engine.db, (await runner.finished(id)).id);
  return {
    ...withArchives(runner),
    request,
    outcome,
    compare: async (name, options) => outcome(await request(name, options)),
    listed: async ({ run }, kind) =>
      (await readDifferences(engine, run.id, { kind, limit: 2000 })).differences,
  };
}

const items = (count = 100) => `
  CREATE TABLE item (id int PRIMARY KEY, name text, price numeric(8, 2), sold boolean, at timestamptz);
  INSERT INTO item SELECT n, 'secret ' || n, n * 1.5, n % 2 = 0, '2024-01-01 08:00:00.5+00'
    FROM generate_series(1, ${count}) n`;

async function sharedItems(share = {}, count = undefined) {
  const runner = withCompare(await fromDatabase(items(count)));
  await runner.run({ table: 'item', ...share });
  return { ...runner, rows: async () => (await runner.copied('item', 'id')).length };
}

const repair = { repair: true };

describe('a share of a SQL table', () => {
  test('finds what is missing, extra and different, and changes nothing until it repairs', async () => {
    const { compare, listed, inWarehouse, warehouse, sourceUrl, engine } = await sharedItems();
    expect(await compare('item')).toMatchObject({ agrees: true, identical: 100 });
    await inWarehouse(`
      DELETE FROM item WHERE id IN (3, 4); INSERT INTO item (id) VALUES (500);
      UPDATE item SET name = 'Secret 7', price = null WHERE id = 7`);
    const before = await contentOf(warehouse, 'item');
    expect(await compare('item', { quick: true })).toMatchObject({
      missing: 2,
      different: 0,
      extra: 1,
    });

    const found = await compare('item');
    expect(found).toMatchObject({
      agrees: false,
      identical: 97,
      missing: 2,
      different: 1,
      extra: 1,
    });
    expect((await listed(found, 'missing')).map(({ key }) => key)).toEqual([['3'], ['4']]);
    expect(await listed(found, 'extra')).toMatchObject([{ table: 'item', key: ['500'] }]);
    expect((await listed(found, 'different'))[0].fields).toEqual([
      { field: 'name', source: 'secret 7', target: 'Secret 7' },
      { field: 'price', source: '10.50', target: null },
    ]);
    expect(await contentOf(warehouse, 'item')).toEqual(before);
    const stored = await engine.db.difference.findFirstOrThrow({ where: { kind: 'different' } });
    expect(Buffer.from(stored.content).includes('secret')).toBe(false);

    expect(await compare('item', repair)).toMatchObject({ agrees: true, repaired: 3, deleted: 1 });
    expect(await contentOf(warehouse, 'item')).toEqual(await contentOf(sourceUrl, 'item'));
    expect(await engine.db.absentKeys.count()).toBe(0);
  });

  test('creates no table, counts every difference and keeps only so many', async () => {
    const { apply, compare, listed, inWarehouse } = withCompare(await fromDatabase(items(45_000)));
    await apply({ shares: [{ name: 'item', table: 'item', source: 'source', queue: 'out' }] });
    const found = await compare('item');
    expect(found).toMatchObject({ agrees: false, missing: 45_000 });
    expect(await listed(found, 'missing')).toHaveLength(mostKept);
    expect(await inWarehouse(`SELECT FROM pg_tables WHERE schemaname = 'public'`)).toEqual([]);
    expect(await compare('item', repair)).toMatchObject({ agrees: true, repaired: 45_000 });
  });

  test('agrees across other types and another key order, and tells null from empty', async () => {
    const { run, compare, inWarehouse } = withCompare(
      await fromDatabase(`
        CREATE TABLE word (n int, word text COLLATE "C", size float8, price numeric(6, 1), ok boolean,
          note text, PRIMARY KEY (word, n));
        INSERT INTO word SELECT n, (ARRAY['a', 'B', '_c', 'É'])[n % 4 + 1], 1e20 * n, 1.5, true, ''
          FROM generate_series(1, 5000) n`),
    );
    await inWarehouse(`
      CREATE TABLE word (word text COLLATE "und-x-icu", n text, size numeric, price numeric(9, 3),
        ok text, note text, PRIMARY KEY (n, word))`);
    await run({ table: 'word' });
    expect(await compare('word')).toMatchObject({ agrees: true, identical: 5000 });
    await inWarehouse(`
      UPDATE word SET note = null WHERE n = '1'; UPDATE word SET size = size + 1 WHERE n = '2';
      INSERT INTO word (word, n) VALUES ('b', '1'), ('B', '01'), ('a', 'none')`);
    expect(await compare('word', repair)).toMatchObject({ agrees: true, different: 2, deleted: 3 });
    expect(await compare('word')).toMatchObject({ agrees: true, identical: 5000 });
  });

  test.each([
    [{ fields: ['price'] }, { missing: 1, different: 0, extra: 1 }],
    [{ ids: [1, 2, 3] }, { identical: 1, missing: 1, different: 1, extra: 0 }],
    [{ limit: 10 }, { identical: 8, missing: 1, different: 1, extra: 1 }],
    [{ condition: 'id!=1' }, { missing: 1, different: 0, extra: 2 }],
    [{ insertOnly: true }, { missing: 1, different: 0, extra: 0 }],
  ])('honours %j', async (options, counts) => {
    const { apply, compare, inWarehouse } = await sharedItems();
    await inWarehouse(`
      UPDATE item SET name = 'other' WHERE id = 1; DELETE FROM item WHERE id = 2;
      INSERT INTO item (id) VALUES (500)`);
    await apply({
      shares: [{ name: 'item', table: 'item', source: 'source', queue: 'out', ...options }],
    });
    expect(await compare('item', repair)).toMatchObject({
      ...counts,
      agrees: true,
      repaired: counts.missing + counts.different,
      deleted: counts.extra,
    });
  });

  test('a record that is refused, or does not read back, fails its repair', async () => {
    const { compare, inWarehouse, engine } = await sharedItems();
    await inWarehouse(`
      UPDATE item SET name = 'other' WHERE id <= 3;
      ALTER TABLE item ADD CHECK (name <> 'secret 1') NOT VALID;
      CREATE FUNCTION undo() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN UPDATE item SET name = 'undone' WHERE id = 2; RETURN null; END $$;
      CREATE TRIGGER undo AFTER UPDATE ON item FOR EACH ROW WHEN (new.name = 'secret 2')
        EXECUTE FUNCTION undo()`);
    const found = await compare('item', repair);
    expect(found).toMatchObject({ agrees: false, repaired: 1, failed: 2 });
    expect(await readFailures(engine.db, found.run.id)).toContainEqual(
      expect.objectContaining({
        keys: [['2']],
        cause: expect.stringContaining('another value in name'),
      }),
    );
  });

  test('counts each record once when its worker is killed', async () => {
    const runner = withCompare(await fromDatabase(items(30_000), { worker: false }));
    const { apply, request, outcome, inWarehouse, warehouse } = runner;
    await apply({ shares: [{ name: 'item', table: 'item', source: 'source', queue: 'out' }] });
    await inWarehouse(`${items(30_000)}; UPDATE item SET name = '' WHERE id % 10 = 0`);
    const id = await request('item');
    const worker = runner.spawnWorker();
    await eventually(async () => (await runner.look(id)).read).toBeGreaterThan(0);
    const release = await holdOpen(warehouse, 'LOCK TABLE item');
    worker.kill('SIGKILL');
    await release();
    runner.spawnWorker();
    expect(await outcome(id)).toMatchObject({ identical: 27_000, different: 3000, extra: 0 });
  });
});

describe('deleting', () => {
  test('a mass of deletes waits for an admin, who approves only so many', async () => {
    const { compare, request, inSource, rows } = await sharedItems();
    await inSource('DELETE FROM item WHERE id > 60');
    expect(await compare('item', repair)).toMatchObject({
      agrees: false,
      deleted: 0,
      awaitingApproval: { rows: 40 },
    });
    const approved = { repair: true, approvedDeletes: 40 };
    const operator = { name: 'operator', role: 'operator' };
    await expect(request('item', approved, operator)).rejects.toMatchObject({ code: 'forbidden' });
    await inSource('DELETE FROM item WHERE id = 60');
    expect(await compare('item', approved)).toMatchObject({ awaitingApproval: { rows: 41 } });
    expect(await rows()).toBe(100);
    expect(await compare('item', { ...approved, approvedDeletes: 41 })).toMatchObject({
      agrees: true,
      deleted: 41,
    });
    expect(await rows()).toBe(59);
  });

  test('leaves the rows of another share and of a merged source', async () => {
    const { run, apply, compare, inSource, rows } = await sharedItems({ condition: 'id<=50' });
    await run({ name: 'upper', table: 'item', condition: 'id>50^id<=90' });
    const url = await createDatabase();
    await sql(url, `${items(5)}; UPDATE item SET id = id + 200`);
    await apply({ connections: [{ name: 'branch', type: 'postgres', url }] });
    await run({ name: 'merged', source: 'branch', table: 'item', allowMerge: true });
    await inSource('DELETE FROM item WHERE id = 1');
    expect(await compare('item', repair)).toMatchObject({ agrees: true, covered: 45, deleted: 1 });
    expect(await rows()).toBe(94);

    await sql(url, 'DROP TABLE item');
    const unsure = await compare('item', repair);
    expect(unsure).toMatchObject({ agrees: false, deleted: 0 });
    expect(unsure.doubts.join()).toContain('The share merged');
  });

  test('leaves a row that a reference brought', async () => {
    const { run, compare } = withCompare(
      await fromDatabase(`
        CREATE TABLE person (id int PRIMARY KEY, boss int REFERENCES person);
        INSERT INTO person VALUES (1, null), (2, 1)`),
    );
    await run({ table: 'person', condition: 'id=2', references: ['boss'] });
    expect(await compare('person', repair)).toMatchObject({ agrees: true, covered: 1, deleted: 0 });
  });

  test('asks before deleting from a table that the share never filled', async () => {
    const { apply, compare, inWarehouse } = withCompare(await fromDatabase(items()));
    await inWarehouse(items(101));
    const share = { name: 'item', table: 'item', source: 'source', queue: 'out' };
    await apply({ shares: [share] });
    expect(await compare('item', repair)).toMatchObject({ deleted: 0, run: { status: 'failed' } });
    await apply({ shares: [{ ...share, allowMerge: true }] });
    expect(await compare('item', repair)).toMatchObject({
      deleted: 0,
      awaitingApproval: { rows: 1 },
    });
  });

  test('a row that row security hides is not a delete', async () => {
    const { apply, run, compare, inSource, rows, sourceUrl } = await sharedItems();
    const url = new URL(sourceUrl);
    url.username = `reader_${url.pathname.slice(1)}`;
    url.password = 'secret';
    await inSource(`
      CREATE ROLE ${url.username} LOGIN PASSWORD 'secret';
      GRANT SELECT ON item TO ${url.username};
      ALTER TABLE item ENABLE ROW LEVEL SECURITY; CREATE POLICY most ON item USING (id > 2)`);
    await apply({ connections: [{ name: 'source', type: 'postgres', url: url.href }] });
    await run({ table: 'item', acceptHiddenRows: true });
    const found = await compare('item', { repair: true, approvedDeletes: 100 });
    expect(found).toMatchObject({ agrees: false, extra: 2, deleted: 0 });
    expect(found.doubts.join()).toContain('Row security');
    expect(await rows()).toBe(100);
  });

  test('a delete that waited in the queue spares a record that has come back', async () => {
    const { request, outcome, inSource, pauseQueue, engine, rows } = await sharedItems();
    await inSource('DELETE FROM item WHERE id < 3');
    await pauseQueue(true);
    const id = await request('item', repair);
    await eventually(() => engine.db.storedBatch.count()).toBe(1);
    await inSource(`INSERT INTO item VALUES (1, 'back')`);
    await pauseQueue(false);
    expect(await outcome(id)).toMatchObject({ agrees: false, extra: 2, deleted: 1 });
    expect(await rows()).toBe(99);
  });

  test('a row that others depend on fails alone, and a retry deletes it', async () => {
    const { compare, outcome, control, inSource, inWarehouse, copied } = await sharedItems();
    await inSource('DELETE FROM item WHERE id <= 4');
    await inWarehouse(`
      CREATE TABLE sale (held int REFERENCES item, doomed int REFERENCES item ON DELETE CASCADE);
      INSERT INTO sale VALUES (1, null), (null, 2)`);
    const found = await compare('item', repair);
    expect(found).toMatchObject({ agrees: false, deleted: 2, failed: 2 });
    expect(await copied('sale', 'doomed')).toHaveLength(2);
    await inWarehouse('DELETE FROM sale');
    await control(found.run.id, 'retry');
    expect(await outcome(found.run.id)).toMatchObject({ agrees: true, deleted: 4, failed: 0 });
  });
});

describe('a share of an instance', () => {
  const incidents = { table: 'incident', acceptHiddenRows: true };

  test('quick sees versions, deep sees content, and repair overrides a newer version', async () => {
    const { run, compare, listed, data, readable, inWarehouse } = withCompare(await fromInstance());
    await run({ ...incidents, displayValues: true });
    expect(await compare('incident')).toMatchObject({ agrees: true, different: 0 });
    const [silent, ahead] = readable('incident');
    data.update('incident', silent, { short_description: 'unstamped' }, { silent: true });
    await inWarehouse(
      `UPDATE incident SET sys_updated_on = '2099-01-01', category = 'x' WHERE sys_id = '${ahead}'`,
    );

    const quick = await compare('incident', { quick: true });
    expect(await listed(quick, 'different')).toMatchObject([
      { key: [ahead], fields: [{ field: 'sys_updated_on' }] },
    ]);
    expect(await compare('incident', { quick: true, repair: true })).toMatchObject({ repaired: 1 });
    expect(await listed(await compare('incident', repair), 'different')).toMatchObject([
      { key: [silent], fields: [{ field: 'short_description', source: 'unstamped' }] },
    ]);
    expect(await compare('incident')).toMatchObject({ agrees: true });
  });

  test('a hidden row is not a delete, and a hidden field is not a difference', async () => {
    const { run, compare, data, readable, copied } = withCompare(await fromInstance());
    await run(incidents);
    const [gone, ...rest] = readable('incident');
    data.hideRows('incident', rest.slice(3, 8));
    data.hideFields('incident', ['short_description']);
    data.delete('incident', gone);
    const found = await compare('incident', repair);
    expect(found).toMatchObject({ agrees: true, different: 0, extra: 1, deleted: 1 });
    expect(found.hiddenFields).toContain('short_description');
    expect(await copied('incident')).toEqual(rest);

    await run({ table: 'incident' });
    expect(await compare('incident')).toMatchObject({
      agrees: false,
      run: { status: 'incomplete' },
    });
  });

  test('covers each child table, also one whose last record has gone', async () => {
    const { run, compare, listed, data } = withCompare(await fromInstance());
    data.defineTable({ name: 'u_pet', extends: 'cmdb_ci', fields: { u_kind: 'string' } });
    data.defineTable({ name: 'u_dog', extends: 'u_pet', fields: { u_breed: 'string' } });
    data.defineTable({ name: 'u_cat', extends: 'u_pet', fields: { u_lives: 'integer' } });
    const dog = data.insert('u_dog', { name: 'dog', u_breed: 'collie' });
    const cat = data.insert('u_cat', { name: 'cat' });
    await run({ table: 'u_pet', childTables: 'last-descendant' });
    data.update('u_dog', dog.sys_id, { u_breed: 'pug' }, { silent: true });
    data.delete('u_cat', cat.sys_id);
    const found = await compare('u_pet');
    expect(await listed(found, 'different')).toMatchObject([{ table: 'u_dog' }]);
    expect(await listed(found, 'extra')).toMatchObject([{ table: 'u_cat', key: [cat.sys_id] }]);
  });
});

describe('archives and restores', () => {
  const shop = `${items(30)};
    CREATE TABLE sale (id int PRIMARY KEY, item int REFERENCES item, buyer text);
    INSERT INTO sale VALUES (1, 1, 'a'), (2, 2, 'b')`;
  const settings = {
    name: 'old',
    source: 'source',
    queue: 'out',
    table: 'item',
    dependants: ['sale.item'],
  };

  test('an archive differs down to its related rows, and its repair never purges', async () => {
    const { apply, archive, compare, listed, inSource, inWarehouse } = withCompare(
      await fromDatabase(shop),
    );
    await apply({ archives: [settings] });
    expect(await compare('old')).toMatchObject({ agrees: false, missing: 30 });
    expect(await inWarehouse(`SELECT FROM pg_tables WHERE schemaname = 'public'`)).toEqual([]);
    await archive(settings);
    await inSource('DELETE FROM item WHERE id = 30');
    expect(await compare('old')).toMatchObject({ agrees: true, identical: 29, extra: 0 });

    await inSource(`
      UPDATE sale SET buyer = 'c' WHERE id = 1; DELETE FROM sale WHERE id = 2;
      UPDATE item SET sold = true WHERE id = 3; INSERT INTO item (id) VALUES (31)`);
    const found = await compare('old');
    expect(found).toMatchObject({ agrees: false, missing: 1, different: 3 });
    expect((await listed(found, 'different')).flatMap(({ fields }) => fields)).toEqual([
      { field: 'sale[1].buyer', source: 'c', target: 'a' },
      { field: 'sale[2]', source: null, target: 'a row' },
      { field: 'sold', source: 'true', target: 'false' },
    ]);
    expect(await compare('old', { quick: true })).toMatchObject({ missing: 1, different: 0 });

    await apply({ archives: [{ ...settings, condition: 'id>0', purge: true }] });
    expect(await compare('old', repair)).toMatchObject({ agrees: true, repaired: 4 });
    expect(await inSource('SELECT FROM item')).toHaveLength(30);
  });

  test('an archive of an instance notices a lost part of an attachment', async () => {
    const { archive, compare, inWarehouse } = withCompare(await fromInstance());
    await archive({ table: 'incident', acceptHiddenRows: true });
    expect(await compare('old')).toMatchObject({ agrees: true });
    await inWarehouse(
      'DELETE FROM shareline_archive_content WHERE ctid = (SELECT min(ctid) FROM shareline_archive_content)',
    );
    expect(await compare('old')).toMatchObject({ agrees: false, different: 1 });
    expect(await compare('old', repair)).toMatchObject({ agrees: true });
  });

  test('a restore’s preview finds the related rows that are not back', async () => {
    const { apply, archive, compare, listed, inSource } = withCompare(await fromDatabase(shop));
    await archive(settings);
    await apply({ restores: [{ name: 'back', archive: 'old' }] });
    expect(await compare('back')).toMatchObject({ agrees: true, identical: 30 });
    await inSource(`DELETE FROM sale WHERE id = 1; UPDATE sale SET buyer = 'c'`);
    const found = await compare('back');
    expect(found).toMatchObject({ agrees: false, identical: 28, different: 2 });
    expect((await listed(found, 'different')).flatMap(({ fields }) => fields)).toEqual([
      { field: 'sale[1]', source: 'a row', target: null },
      { field: 'sale[2].buyer', source: 'b', target: 'c' },
    ]);
  });

  test('a repair asks before deleting from a table that a restore has written to', async () => {
    const { run, archive, restore, compare } = withCompare(await fromDatabase(shop));
    await archive({ ...settings, condition: 'id=1', purge: true });
    await run({ table: 'item' });
    await run({ table: 'sale' });
    expect(await restore({ destination: 'warehouse' })).toMatchObject({ written: 1 });
    for (const share of ['item', 'sale']) {
      expect(await compare(share, repair)).toMatchObject({
        deleted: 0,
        awaitingApproval: { rows: 1 },
      });
    }
  });

  test('a restore’s preview counts what it selects as of its run, and writes nothing', async () => {
    const { apply, archive, compare, request, inSource, sourceUrl } = withCompare(
      await fromDatabase(shop),
    );
    await archive(settings);
    await inSource(`UPDATE item SET name = 'new' WHERE id = 5`);
    await archive(settings);
    await inSource('DELETE FROM item WHERE id IN (9, 10, 11)');
    const before = await contentOf(sourceUrl, 'item');
    await apply({ restores: [{ name: 'back', archive: 'old', asOfRun: 1, condition: 'id<=10' }] });
    expect(await compare('back')).toMatchObject({
      missing: 2,
      different: 1,
      identical: 7,
      extra: 0,
    });
    await expect(request('back', repair)).rejects.toMatchObject({ code: 'invalid_input' });
    expect(await contentOf(sourceUrl, 'item')).toEqual(before);
  });
});
