import { describe, expect, test } from 'vitest';
import { draftArchive } from '@/engine/archive/check-archive';
import { archiveSchema } from '@/engine/config/archive';
import { currentBundles } from '@/engine/purge/current-bundles';
import { readPages } from '@/testing/connector-contract';
import { usePostgres } from '@/testing/postgres';

const database = usePostgres();
let schemas = 0;

/** A schema of its own, in which invoices 1 to 3 are closed and 4 is open. */
async function shop(statements = '', { grants = undefined, invoices = '' } = {}) {
  const schema = `shop${++schemas}`;
  const sql = (text) => database.sql(`SET search_path = ${schema}; ${text}`);
  await sql(`CREATE SCHEMA ${schema};
    CREATE TABLE invoice (id int PRIMARY KEY, closed boolean, note text) ${invoices};
    ${invoices && 'CREATE TABLE low PARTITION OF invoice FOR VALUES FROM (0) TO (3); CREATE TABLE high PARTITION OF invoice DEFAULT;'}
    INSERT INTO invoice SELECT n, n < 4, 'note' FROM generate_series(1, 4) n;
    ${statements}`);
  const connector = grants
    ? await database.account(
        `SET search_path = ${schema}; ALTER ROLE $role SET search_path = ${schema};
        GRANT USAGE ON SCHEMA ${schema} TO $role; ${grants}`,
      )
    : database.open(database.url, { schema, maxConcurrency: 1 });
  const { purger } = connector;

  async function cover(dependants = [], settings = {}) {
    const names = { name: 'a', source: 'b', queue: 'c', table: 'invoice' };
    const config = { ...names, condition: 'closed=true', purge: true, dependants, ...settings };
    return (await draftArchive(archiveSchema.parse(config), connector)).coverage;
  }
  return {
    schema,
    sql,
    purger,
    cover,
    obstacles: async (...settings) => purger.obstacles(await cover(...settings)),
    ids: async (table) => (await sql(`SELECT id FROM ${table} ORDER BY id`)).map(({ id }) => id),
    /** Reads the bundles now, and gives a function that purges them, or those with these ids. */
    async archive(...settings) {
      const coverage = await cover(...settings);
      const { table } = coverage.selection;
      const pages = await readPages(purger.source, coverage.selection);
      const keys = pages.flatMap(({ batch }) => batch.keys(table.key));
      const bundles = await currentBundles(purger.source, coverage, keys);
      return (ids = undefined) =>
        purger.purge(
          coverage,
          bundles.filter(({ key }) => !ids || ids.includes(Number(key[0]))),
        );
    },
  };
}

const lines = (action = '') => `
  CREATE TABLE line (id int PRIMARY KEY, invoice_id int REFERENCES invoice ${action}, amount numeric);
  INSERT INTO line VALUES (10, 1, 1.50), (11, 1, 2), (20, 2, 3), (40, 4, 4);`;
const taxes = `CREATE TABLE tax (id int PRIMARY KEY, line_id int REFERENCES line ON DELETE CASCADE);
  INSERT INTO tax VALUES (100, 10), (400, 40);`;
const trigger = (when, table) => `
  CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN coalesce(NEW, OLD); END';
  CREATE TRIGGER meddler ${when} ON ${table} FOR EACH ROW EXECUTE FUNCTION meddle();`;
const allGone = { deleted: 3, kept: 0, failed: [] };
const failing = (id, cause) => ({ key: [id], cause: expect.stringContaining(cause) });

describe('dependants', () => {
  test.each(['', 'ON DELETE RESTRICT', 'ON DELETE CASCADE'])(
    'are asked for level by level, and then go with their records: %s',
    async (action) => {
      const { obstacles, archive, ids } = await shop(lines(action) + taxes);
      expect(await obstacles()).toMatchObject([
        { include: { dependant: 'line.invoice_id' }, rows: 3 },
      ]);
      expect(await obstacles(['line.invoice_id'])).toMatchObject([
        { include: { dependant: 'tax.line_id' }, rows: 1 },
      ]);
      expect(await obstacles(['line.invoice_id', 'tax.line_id'])).toEqual([]);
      expect(await (await archive(['line.invoice_id', 'tax.line_id']))()).toEqual(allGone);
      expect([await ids('invoice'), await ids('line'), await ids('tax')]).toEqual([
        [4],
        [40],
        [400],
      ]);
    },
  );

  test('are no obstacle while none hangs on a selected record', async () => {
    const { obstacles } = await shop(lines());
    expect(await obstacles([], { condition: 'id=3' })).toEqual([]);
  });

  test('can have composite keys, odd names and another schema', async () => {
    const { schema, sql, obstacles, archive } = await shop(`
      ALTER TABLE invoice ADD UNIQUE (note, id);
      CREATE SCHEMA "Far away";
      CREATE TABLE "Far away"."Line's" (n text, "Id" int, place int, PRIMARY KEY ("Id", place),
        FOREIGN KEY (n, "Id") REFERENCES invoice (note, id));
      INSERT INTO "Far away"."Line's" VALUES ('note', 1, 1), ('note', 1, 2), (NULL, 2, 1), ('note', 4, 1)`);
    const dependant = "Far away.Line's.n+Id";
    const table = `${schema}.invoice`;
    expect(await obstacles([], { table })).toMatchObject([{ include: { dependant }, rows: 2 }]);
    expect(await (await archive([dependant], { table }))()).toEqual(allGone);
    expect(await sql(`SELECT "Id" FROM "Far away"."Line's" ORDER BY 1`)).toEqual([
      { Id: 2 },
      { Id: 4 },
    ]);
  });

  test('can be rows of the same table, to any depth', async () => {
    const { obstacles, archive, ids } = await shop(`
      ALTER TABLE invoice ADD parent int REFERENCES invoice;
      INSERT INTO invoice VALUES (5, false, '', 1), (6, false, '', 5), (7, false, '', 4);
      UPDATE invoice SET parent = CASE id WHEN 2 THEN 1 WHEN 3 THEN 3 END WHERE id IN (2, 3);
      CREATE TABLE line (id int PRIMARY KEY, invoice_id int REFERENCES invoice);
      INSERT INTO line VALUES (60, 6), (70, 7)`);
    expect(await obstacles(['invoice.parent'])).toMatchObject([{ rows: 1 }]);
    expect(await (await archive(['invoice.parent', 'line.invoice_id']))()).toEqual(allGone);
    expect([await ids('invoice'), await ids('line')]).toEqual([[4, 7], [70]]);
  });

  test('are found once between partitioned tables, and from a partition', async () => {
    const { purger, obstacles, archive, ids } = await shop(
      `CREATE TABLE line (id int PRIMARY KEY, invoice_id int REFERENCES invoice) PARTITION BY HASH (id);
      CREATE TABLE line0 PARTITION OF line FOR VALUES WITH (MODULUS 2, REMAINDER 0);
      CREATE TABLE line1 PARTITION OF line FOR VALUES WITH (MODULUS 2, REMAINDER 1);
      INSERT INTO line VALUES (10, 1), (11, 1), (30, 3), (40, 4)`,
      { invoices: 'PARTITION BY RANGE (id)' },
    );
    expect(await purger.dependencies({ name: 'invoice' })).toMatchObject([
      { name: 'line.invoice_id' },
    ]);
    expect(await obstacles([], { table: 'low' })).toMatchObject([{ rows: 2 }]);
    expect(await (await archive(['line.invoice_id']))()).toEqual(allGone);
    expect(await ids('line')).toEqual([40]);
  });

  test('of one partition alone are refused, as their key says nothing of the others', async () => {
    const { obstacles } = await shop(
      lines().replace('REFERENCES invoice', 'REFERENCES low').replace(', (40, 4, 4)', ''),
      {
        invoices: 'PARTITION BY RANGE (id)',
      },
    );
    expect(await obstacles(['line.invoice_id'])).toMatchObject([
      { remedy: expect.stringContaining('low by itself') },
    ]);
    expect(await obstacles(['line.invoice_id'], { table: 'low' })).toEqual([]);
  });

  test('that are set to null stay, without their reference', async () => {
    const { sql, obstacles, archive } = await shop(lines('ON DELETE SET NULL'));
    expect(await obstacles()).toMatchObject([
      { cause: expect.stringContaining('lose that reference') },
    ]);
    expect(await (await archive(['line.invoice_id']))()).toEqual(allGone);
    expect(
      await sql('SELECT count(*)::int AS n, count(invoice_id)::int AS tied FROM line'),
    ).toEqual([{ n: 4, tied: 1 }]);
  });

  test('that are records still to be purged keep their reference until they have gone', async () => {
    const { archive, ids } = await shop(`
      ALTER TABLE invoice ADD follows int REFERENCES invoice ON DELETE SET NULL;
      UPDATE invoice SET follows = id - 1 WHERE id > 1`);
    const purge = await archive(['invoice.follows']);
    expect(await purge([1, 2])).toEqual({ deleted: 0, kept: 2, failed: [] });
    expect(await purge()).toEqual(allGone);
    expect(await ids('invoice')).toEqual([4]);
  });
});

describe('the schema', () => {
  const both = 'GRANT ALL ON invoice, line TO $role;';
  const covered = ['line.invoice_id'];

  test.each([
    [
      'a delete trigger',
      trigger('AFTER DELETE', 'line'),
      'Deleting from line sets off trigger meddler',
      'ALTER TABLE line DISABLE TRIGGER meddler',
    ],
    [
      'a delete rule',
      'CREATE RULE soft AS ON DELETE TO invoice DO INSTEAD NOTHING',
      'sets off rule soft',
      'DROP RULE soft ON invoice',
    ],
    [
      'a trigger that a restore would fire',
      trigger('BEFORE INSERT', 'invoice'),
      'A restore into invoice would set off',
      'DROP TRIGGER meddler ON invoice',
    ],
    [
      'a trigger that fires after an insert',
      trigger('AFTER INSERT', 'line'),
      'A restore into line would set off trigger meddler',
      'DROP TRIGGER meddler ON line',
    ],
    [
      'a constraint that old rows may break, on a domain beneath a column’s own',
      `CREATE DOMAIN size AS int; CREATE DOMAIN width AS size; ALTER TABLE line ADD width width;
      ALTER DOMAIN size ADD CONSTRAINT positive CHECK (VALUE > 0) NOT VALID`,
      'may break positive',
      'ALTER DOMAIN size VALIDATE CONSTRAINT positive',
    ],
    [
      'a constraint that old rows may break',
      'ALTER TABLE line ADD CONSTRAINT big CHECK (amount > 1) NOT VALID',
      'may break big',
      'ALTER TABLE line VALIDATE CONSTRAINT big',
    ],
    [
      'an identity column that takes no value',
      'ALTER TABLE line ADD n int GENERATED ALWAYS AS IDENTITY',
      'could not put the rows back',
      'ALTER TABLE line ALTER n SET GENERATED BY DEFAULT',
    ],
    [
      'a key that a restore cannot rely on',
      'ALTER TABLE line DROP CONSTRAINT line_pkey, ADD PRIMARY KEY (id) DEFERRABLE',
      'no unique key on id',
      'CREATE UNIQUE INDEX ON line (id)',
    ],
  ])('refuses %s', async (_, fault, cause, remedy) => {
    const { sql, obstacles, archive, ids } = await shop(lines() + fault);
    expect(await obstacles(covered)).toMatchObject([{ cause: expect.stringContaining(cause) }]);
    await expect((await archive(covered))()).rejects.toThrow(cause);
    expect(await ids('invoice')).toHaveLength(4);
    await sql(remedy);
    expect(await obstacles(covered)).toEqual([]);
    expect(await (await archive(covered))()).toEqual(allGone);
  });

  test.each([
    [
      'GRANT SELECT, UPDATE ON invoice, line TO $role; GRANT DELETE ON invoice TO $role',
      covered,
      'may not delete from line',
    ],
    [
      'GRANT SELECT, DELETE ON invoice, line TO $role; GRANT UPDATE (note) ON invoice TO $role',
      covered,
      'may not lock rows of line',
    ],
    [
      'GRANT ALL ON invoice TO $role; GRANT SELECT (id, invoice_id), UPDATE, DELETE ON line TO $role',
      covered,
      'cannot read amount of line',
    ],
    [
      `${both} ALTER TABLE line ENABLE ROW LEVEL SECURITY`,
      covered,
      'Row security may hide rows of line',
    ],
    [`${both} ALTER TABLE line ENABLE ROW LEVEL SECURITY`, [], 'cannot see all of its rows'],
    ['GRANT ALL ON invoice TO $role', [], 'cannot see all of its rows'],
  ])('refuses an account after %s', async (grants, dependants, cause) => {
    const { obstacles } = await shop(lines('ON DELETE CASCADE'), { grants });
    expect(await obstacles(dependants)).toMatchObject([{ cause: expect.stringContaining(cause) }]);
  });

  test('refuses an account that could not put a cleared reference back', async () => {
    const grants = 'GRANT ALL ON invoice TO $role; GRANT SELECT ON line TO $role';
    const { obstacles } = await shop(lines('ON DELETE SET NULL'), { grants });
    expect(await obstacles(covered)).toMatchObject([{ remedy: 'Grant it UPDATE on the table.' }]);
  });

  test('lets an account purge with the least rights that the remedies name', async () => {
    const grants = 'GRANT SELECT, DELETE, UPDATE (id) ON invoice, line TO $role';
    const { archive } = await shop(lines(), { grants });
    expect(await (await archive(covered))()).toEqual(allGone);
  });

  test.each([
    [
      'a view',
      'CREATE VIEW seen AS TABLE invoice',
      { table: 'seen', key: ['id'] },
      [],
      'is a view',
    ],
    [
      'inheritance',
      'CREATE TABLE heir (more text) INHERITS (invoice)',
      { key: ['id'] },
      [],
      'heir, which inherits',
    ],
    [
      'an archive’s own table',
      'ALTER TABLE invoice RENAME TO shareline_archive_version',
      { table: 'shareline_archive_version' },
      [],
      'part of an archive',
    ],
    ['SET DEFAULT', lines('ON DELETE SET DEFAULT'), {}, covered, 'set to a default'],
    [
      'a trigger on a cleared row',
      lines('ON DELETE SET NULL') + trigger('BEFORE UPDATE', 'line'),
      {},
      covered,
      'Clearing a reference in line sets off',
    ],
    [
      'a clearing that passes on',
      `${lines('ON DELETE SET NULL')} ALTER TABLE line ADD UNIQUE (id, invoice_id);
      CREATE TABLE tax (a int, b int, FOREIGN KEY (a, b) REFERENCES line (id, invoice_id) ON UPDATE CASCADE)`,
      {},
      covered,
      'pass on to tax.a+b',
    ],
  ])('refuses %s', async (_, statements, settings, dependants, cause) => {
    const { obstacles } = await shop(statements);
    expect(await obstacles(dependants, settings)).toMatchObject([
      { cause: expect.stringContaining(cause) },
    ]);
  });

  test('is searched for triggers down to each partition', async () => {
    const { obstacles } = await shop(trigger('BEFORE DELETE', 'high'), {
      invoices: 'PARTITION BY RANGE (id)',
    });
    expect(await obstacles()).toMatchObject([{ cause: expect.stringContaining('meddler') }]);
  });

  test('may have triggers that neither a purge nor a restore of the values depends on', async () => {
    const { obstacles } = await shop(trigger('AFTER UPDATE', 'invoice'));
    expect(await obstacles()).toEqual([]);
  });

  test('is checked again in the deleting transaction', async () => {
    const { sql, archive } = await shop();
    const purge = await archive();
    await sql("ALTER TABLE invoice ADD added text DEFAULT 'never archived'");
    await expect(purge()).rejects.toThrow('The columns of invoice have changed');
  });
});

describe('at the moment of deletion', () => {
  test.each([
    ["UPDATE invoice SET note = 'edited' WHERE id = 1"],
    ['UPDATE line SET amount = 1.5 WHERE id = 10'],
    ['INSERT INTO line VALUES (12, 1, 0)'],
    ['INSERT INTO tax VALUES (110, 11)'],
    ['DELETE FROM tax WHERE id = 100'],
  ])('a record is kept after %s', async (edit) => {
    const { sql, archive, ids } = await shop(lines('ON DELETE CASCADE') + taxes);
    const purge = await archive(['line.invoice_id', 'tax.line_id']);
    await sql(edit);
    expect(await purge()).toEqual({ deleted: 2, kept: 1, failed: [] });
    expect(await ids('invoice')).toEqual([1, 4]);
  });

  test('an unchanged record is kept if it no longer matches', async () => {
    const { sql, archive, ids } = await shop(`
      CREATE TABLE customer (id int PRIMARY KEY, gone boolean);
      INSERT INTO customer VALUES (1, true), (2, true);
      ALTER TABLE invoice ADD customer int REFERENCES customer;
      UPDATE invoice SET customer = least(id, 2)`);
    const purge = await archive([], { condition: 'customer.gone=true' });
    await sql('UPDATE customer SET gone = false WHERE id = 1');
    expect(await purge()).toEqual({ deleted: 3, kept: 1, failed: [] });
    expect(await ids('invoice')).toEqual([1]);
  });

  test.each([
    ["UPDATE invoice SET note = 'edited' WHERE id = 1"],
    ['INSERT INTO line VALUES (12, 1, 0)'],
    ['INSERT INTO tax VALUES (110, 11)'],
  ])('a record is kept, without waiting, during an uncommitted %s', async (edit) => {
    const { schema, archive, ids } = await shop(lines('ON DELETE CASCADE') + taxes);
    const purge = await archive(['line.invoice_id', 'tax.line_id']);
    const editor = await database.client();
    await editor.query(`SET search_path = ${schema}; BEGIN; ${edit}`);
    expect(await purge()).toEqual({ deleted: 2, kept: 1, failed: [] });
    await editor.query('COMMIT');
    expect(await ids('invoice')).toEqual([1, 4]);
  });

  test('a new row that is locked, and so passed over, still saves its record', async () => {
    const { schema, sql, archive, ids } = await shop(lines('ON DELETE CASCADE'));
    const purge = await archive(['line.invoice_id']);
    await sql('INSERT INTO line VALUES (12, 1, 0)');
    const editor = await database.client();
    await editor.query(`BEGIN; SELECT FROM ${schema}.line WHERE id = 12 FOR UPDATE`);
    expect(await purge()).toEqual({ deleted: 2, kept: 0, failed: [failing('1', 'does not hold')] });
    await editor.query('COMMIT');
    expect(await ids('line')).toEqual([10, 11, 12, 40]);
  });

  test('a record fails alone if a table made since refers to its rows', async () => {
    const { sql, archive, ids } = await shop(lines());
    const purge = await archive(['line.invoice_id']);
    await sql(taxes);
    expect(await purge()).toEqual({
      deleted: 2,
      kept: 0,
      failed: [failing('1', 'Add tax.line_id')],
    });
    expect(await ids('tax')).toEqual([100, 400]);
  });

  test('a record fails alone if the database refuses its delete', async () => {
    const { archive, ids } = await shop(`${lines('ON DELETE SET NULL')}
      ALTER TABLE line ADD CONSTRAINT needed CHECK (id <> 20 OR invoice_id IS NOT NULL)`);
    const purge = await archive(['line.invoice_id']);
    expect(await purge()).toEqual({ deleted: 2, kept: 0, failed: [failing('2', 'needed')] });
    expect(await ids('invoice')).toEqual([2, 4]);
  });

  test('a record fails alone if its rows refer to one another in a circle', async () => {
    const { archive } = await shop(`${lines()}
      ALTER TABLE invoice ADD best int REFERENCES line;
      UPDATE invoice SET best = 10 WHERE id = 1`);
    const purge = await archive(['line.invoice_id', 'invoice.best']);
    expect(await purge()).toEqual({ deleted: 2, kept: 0, failed: [failing('1', 'in a circle')] });
  });

  test('two purges at once delete each record once', async () => {
    const { schema, cover, purger, ids } = await shop(lines());
    const coverage = await cover(['line.invoice_id']);
    const bundles = await currentBundles(purger.source, coverage, [['1'], ['2'], ['3']]);
    const rival = database.open(database.url, { schema }).purger;
    const [a, b] = await Promise.all([purger, rival].map((one) => one.purge(coverage, bundles)));
    expect([a.deleted + b.deleted, ...a.failed, ...b.failed]).toEqual([3]);
    expect(await ids('line')).toEqual([40]);
  });
});
