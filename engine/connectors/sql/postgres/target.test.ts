import { describe, expect, it } from 'vitest';
import { Batch } from '@/engine/data/batch';
import { outcome } from '@/testing/connector-contract';
import { usePostgres } from '@/testing/postgres';
import { valueTypeOf } from './types';

const database = usePostgres();
const { sql, rows } = database;
let tables = 0;

const native = (name, type) => ({
  name,
  label: name,
  type: valueTypeOf(type),
  native: { system: 'postgres', type },
});

/** A table keyed by `id`, made beforehand if `definition` is given, and a source's `columns`. */
async function table(definition, columns = [native('v', 'text')], connector = database.connector) {
  const name = `t${++tables}`;
  if (definition) await sql(`CREATE TABLE ${name} (${definition.replaceAll('$self', name)})`);
  const shape = { name, columns: [native('id', 'integer'), ...columns], key: ['id'], version: [] };
  return {
    name,
    shape,
    prepare: () => connector.target.prepare(shape),
    write: (...cells) => connector.target.write(shape, new Batch(shape.columns, cells)),
  };
}
const failure = (key, words) => ({ key: [key], cause: expect.stringContaining(words) });
const numbered = (count, cell) => Array.from({ length: count }, (_, id) => [`${id}`, cell(id)]);

describe('prepare', () => {
  it.each([
    ['numeric(10,2)', 'numeric(10,4)', '1.25', '1.2345'],
    ['integer', 'bigint', '7', '9007199254740993'],
    ['bigint', 'numeric', '7', '1.5'],
    ['real', 'double precision', '0.1', '0.123456789012'],
    ['double precision', 'bigint', '0.30000000000000004', '9007199254740993'],
    ['timestamp(0)', 'timestamp without time zone', '2025-01-01 00:00:00', '2025-01-01 00:00:00.5'],
    ['varchar(2)', 'text', 'ab', 'ab  '],
    ['varchar(2)', 'character varying(4)', 'ab', 'ab  '],
    ['numeric(3,1)[]', 'numeric[]', '{1.5}', '{1.55}'],
  ])('widens %s for %s', async (stored, wanted, old, sent) => {
    const { name, prepare, write } = await table(`id int PRIMARY KEY, v ${stored}`, [
      native('v', wanted),
    ]);
    await sql(`INSERT INTO ${name} VALUES (1, $1)`, [old]);
    await expect(write(['2', sent])).rejects.toMatchObject({ code: 'incompatible_target' });
    expect(await prepare()).toEqual([expect.stringContaining('Widened')]);
    expect(await prepare()).toEqual([]);
    await write(['2', sent]);
    expect(await rows(name)).toEqual([
      ['1', old],
      ['2', sent],
    ]);
  });

  it.each([
    ['id int PRIMARY KEY, v timestamp', 'timestamp with time zone', 'unaltered'],
    ['id int PRIMARY KEY, v date', 'timestamp without time zone', 'unaltered'],
    ['id int PRIMARY KEY, v char(9)', 'text', 'unaltered'],
    ['id int PRIMARY KEY, v jsonb', 'json', 'unaltered'],
    ['id int PRIMARY KEY, v int', 'text', 'unaltered'],
    ['id int PRIMARY KEY, v interval day', 'interval', 'unaltered'],
    ['id int, v text, PRIMARY KEY (id, v)', 'text', 'no unique key on id'],
    ['id int PRIMARY KEY, extra int NOT NULL', 'text', 'extra'],
    ['id int PRIMARY KEY, v int GENERATED ALWAYS AS IDENTITY', 'integer', 'IDENTITY'],
  ])('refuses (%s) for %s', async (definition, wanted, words) => {
    const { prepare } = await table(definition, [native('v', wanted)]);
    await expect(prepare()).rejects.toMatchObject({
      code: 'incompatible_target',
      message: expect.stringContaining(words),
    });
  });

  it('refuses a name that would be cut short', async () => {
    const { prepare } = await table('', [native('é'.repeat(32), 'text')]);
    await expect(prepare()).rejects.toThrow('63 bytes');
  });

  it('lets one of several workers make each change', async () => {
    const { shape } = await table('');
    const workers = [1, 2, 3, 4].map(() => database.open().target);
    for (const columns of [shape.columns, [...shape.columns, native('more', 'date')]]) {
      const changes = await Promise.all(workers.map((t) => t.prepare({ ...shape, columns })));
      expect(changes.flat()).toHaveLength(1);
    }
  });
});

describe('write', () => {
  it('rewrites a row only if its text would differ', async () => {
    const { name, prepare, write } = await table('', [native('v', 'numeric')]);
    await prepare();
    await write(['1', '1.0'], ['2', '1.0']);
    const stamp = () => sql(`SELECT xmin::text, xmax::text FROM ${name} WHERE id = 1`);
    const before = await stamp();
    expect(await write(['1', '1.0'], ['2', '1.00'])).toEqual(outcome({ written: 1, unchanged: 1 }));
    expect(await stamp()).toEqual(before);
  });

  it('copies straight in again once a batch is all new', async () => {
    const copier = await database.account('GRANT CREATE ON SCHEMA public TO $role');
    const { prepare, write } = await table('', undefined, copier);
    await prepare();
    for (const id of ['1', '1', '2']) await write([id, 'a']);
    // Without this right only the direct route can work.
    const temporary = `TEMPORARY ON DATABASE ${new URL(database.url).pathname.slice(1)}`;
    await sql(`REVOKE ${temporary} FROM PUBLIC`);
    expect(await write(['3', 'a'])).toEqual(outcome({ written: 1 }));
    await expect(write(['3', 'a'])).rejects.toMatchObject({ code: 'access_denied' });
    await sql(`GRANT ${temporary} TO PUBLIC`);
  });

  it('fails each kind of bad row alone', async () => {
    const { name, prepare, write } = await table(
      `id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v text COLLATE "C" NOT NULL UNIQUE CHECK (v <> 'no'),
        parent int REFERENCES $self DEFERRABLE INITIALLY DEFERRED, extra int NOT NULL DEFAULT 5`,
      [native('v', 'text'), native('parent', 'integer')],
    );
    await prepare();
    const result = await write(
      ['1', 'child', '9'],
      ['01', 'same key', null],
      ['2', 'a\0b', null],
      ['3', '\ud83d', null],
      ['4', null, null],
      ['5', 'no', null],
      ['7', 'orphan', '99'],
      ['8', 'big', '3000000000'],
      ['9', 'parent', null],
      ['10', 'parent', null],
    );
    expect(result.written).toBe(2);
    expect(result.failed).toEqual([
      failure('01', 'same key'),
      failure('2', 'NUL'),
      failure('3', 'surrogate'),
      failure('4', 'not-null'),
      failure('5', 'check constraint'),
      failure('7', 'foreign key'),
      failure('8', 'Column parent'),
      failure('10', 'unique'),
    ]);
    expect(await write(['1', undefined, null])).toEqual(outcome({ written: 1 }));
    expect(await rows(name)).toEqual([
      ['1', 'child', null, '5'],
      ['9', 'parent', null, '5'],
    ]);
  });

  it.each([
    ['instant', '02-03-2024'],
    ['instant', 'now'],
    ['instant', '2024-02-30 00:00:00'],
    ['datetime', '2024-01-01 00:00:00.1234567'],
    ['boolean', 'yes'],
    ['duration', '1970-01-01 00:00:05'],
  ])('never guesses at the %s %s', async (type, value) => {
    const { prepare, write } = await table('', [{ name: 'v', label: 'V', type }]);
    await prepare();
    expect(await write(['1', value])).toEqual(outcome({ failed: [failure('1', 'Column v')] }));
  });

  it('accounts for a large batch in which every row fails', async () => {
    const { write } = await table('id int PRIMARY KEY, v text CHECK (v IS NULL)');
    const { written, failed } = await write(...numbered(5000, () => 'x'));
    expect([written, failed.length]).toEqual([0, 5000]);
  });

  it('reports rows that a trigger drops or a generated column contradicts', async () => {
    const { name, write } = await table(
      'id int PRIMARY KEY, v int GENERATED ALWAYS AS (id * 2) STORED',
      [native('v', 'integer')],
    );
    await sql(`CREATE FUNCTION swallow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
      CREATE TRIGGER swallow BEFORE INSERT ON ${name} FOR EACH ROW WHEN (NEW.id = 3)
      EXECUTE FUNCTION swallow()`);
    expect(await write(['1', '2'], ['2', '5'], ['3', '6'])).toEqual(
      outcome({
        written: 1,
        failed: [failure('2', 'as it was sent'), failure('3', 'as it was sent')],
      }),
    );
  });

  it('throws for a fault of the whole table', async () => {
    await expect((await table('')).write(['1', 'a'])).rejects.toMatchObject({
      code: 'unknown_table',
    });
    const locked = await table('id int PRIMARY KEY, v text', undefined, await database.account());
    await expect(locked.write(['1', 'a'])).rejects.toMatchObject({
      code: 'access_denied',
      passing: false,
    });

    const full = await table('id int PRIMARY KEY, v text');
    await sql(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
      CREATE TRIGGER no_room BEFORE INSERT ON ${full.name} FOR EACH ROW EXECUTE FUNCTION no_room()`);
    await expect(full.write(['1', 'a'], ['2', '\0'])).rejects.toMatchObject({
      code: 'unavailable',
    });
  });

  async function blockedWrite(sent) {
    const { name, write } = await table('id int PRIMARY KEY, v text');
    const rival = await database.client();
    await rival.query(
      `BEGIN; SET LOCAL deadlock_timeout = '1min'; INSERT INTO ${name} VALUES (1, 'rival')`,
    );
    const result = write(...sent);
    const waiting = `FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    await expect.poll(() => sql(`SELECT ${waiting}`), { timeout: 30_000 }).toHaveLength(1);
    return { name, rival, result, waiting };
  }

  it('tries again after a deadlock', async () => {
    const { name, rival, result } = await blockedWrite(numbered(2, () => 'ours'));
    // Ours looks for a deadlock only once, so if it looked too early the rival must give way.
    await rival
      .query(`SET LOCAL deadlock_timeout = '3s'; INSERT INTO ${name} VALUES (0, 'rival')`)
      .catch(() => {});
    await rival.query('COMMIT');
    expect(await result).toEqual(outcome({ written: 2 }));
    expect(await rows(name)).toEqual(numbered(2, () => 'ours'));
  });

  it('tries again when its connection is killed in the middle of a COPY', async () => {
    const { rival, result, waiting } = await blockedWrite(numbered(5000, () => 'x'.repeat(999)));
    await sql(`SELECT pg_terminate_backend(pid) ${waiting}`);
    await rival.query('ROLLBACK');
    expect(await result).toEqual(outcome({ written: 5000 }));
  });
});
