import { describe, expect, test } from 'vitest';
import { copiedFields, openInstance } from '@/testing/servicenow';

const among = (column, values) => ({ columns: [column], values: values.map((value) => [value]) });

describe('values', () => {
  test('arrive in canonical form, whatever the account’s time zone', async () => {
    const { data, select, read } = await openInstance({ timeZone: 'Australia/Sydney' });
    const { sys_id } = data.insert('incident', {
      opened_at: '2024-03-02 00:30:00',
      business_duration: '1971-02-05 00:00:00',
      u_callback_time: '1970-01-01 12:34:56',
      u_trace_number: '9007199254740993',
      description: ' "zażółć"\n🙂 ',
    });
    const selection = await select('incident', 'opened_at=2024-03-02 00:30:00');
    const expected = {
      sys_id,
      opened_at: '2024-03-02 00:30:00',
      business_duration: '34560000',
      u_callback_time: '12:34:56',
      u_trace_number: '9007199254740993',
      description: ' "zażółć"\n🙂 ',
      knowledge: 'false',
      caller_id: null,
    };
    const fields = Object.keys(expected);
    expect((await read(selection, { fields })).rows).toEqual([Object.values(expected)]);

    const label = { name: 'dv_state', type: 'text', displayOf: 'state' };
    const labelled = await read(selection, { fields: [...fields, label] });
    expect(labelled.rows).toEqual([[...Object.values(expected), 'New']]);
  });

  test('a field that an ACL hides is absent, not null', async () => {
    const { data, select, read, readable } = await openInstance();
    const [id] = readable('incident');
    data.hideFields('incident', ['number', 'u_cost'], [id]);
    const fields = ['sys_id', 'number', 'u_cost', 'u_cost_currency'];
    const { rows } = await read(await select('incident'), { fields });
    expect(rows[0]).toStrictEqual([id, undefined, undefined, undefined]);
    expect(rows.slice(1).flat()).not.toContain(undefined);
  });

  test.each(['a range', 'a list', 'small pages'])(
    'amounts keep their currency in %s',
    async (way) => {
      const { sandbox, select, read, readable, requests } = await openInstance({ incidents: 60 });
      const selection = await select('incident');
      if (way === 'a list') selection.among = among('sys_id', readable('incident'));
      if (way === 'small pages')
        sandbox.failNext('timeoutError', { times: 11, match: /display_value/ });
      const { rows } = await read(selection, {
        fields: ['sys_id', 'u_cost', 'u_cost_currency', 'state'],
      });
      const entered = rows.map(([, amount]) => (amount === '0' ? null : `USD;${amount}`));
      expect(rows.map((row) => row[2])).toStrictEqual(entered);
      expect(entered.filter(Boolean).length).toBeGreaterThan(5);
      const labelled = requests.filter(({ params }) => params.has('sysparm_display_value'));
      expect(new Set(labelled.map(({ params }) => params.get('sysparm_fields')))).toEqual(
        new Set(['sys_id,u_cost']),
      );
    },
  );

  test('settle ten minutes before the instance’s clock, not ours', async () => {
    const { data, source } = await openInstance({ faults: { clockSkewSeconds: -7200 } });
    data.denyTable('sys_db_object');
    const instant = (text) => Date.parse(`${text}Z`);
    const before = instant(data.now());
    const settled = instant(await source.settledAt()) + 600_000;
    expect(settled).toBeGreaterThanOrEqual(before);
    expect(settled).toBeLessThanOrEqual(instant(data.now()));
  });
});

describe('lists of values', () => {
  test('a thousand keys take five requests, in parallel', async () => {
    const { sandbox, source, select, read, readable } = await openInstance({ incidents: 1200 });
    const wanted = readable('incident').slice(100, 1100).sort();
    const selection = {
      ...(await select('incident')),
      among: among('sys_id', [...wanted, 'gone']),
    };
    sandbox.setSpeed({ concurrency: 10, requestMs: 200, valueMicros: 0, queue: 10 });
    sandbox.resetStats();
    expect((await read(selection)).ids.sort()).toEqual(wanted);
    expect(sandbox.stats().requests).toBe(5);
    expect(sandbox.stats().peakConcurrency).toBeOneOf([2, 3, 4]);
    expect(await source.count(selection)).toBe(1000);
  });

  test('hidden, missing, repeated and respelt keys are told apart', async () => {
    const { data, select, read, readable } = await openInstance({ incidents: 500 });
    const all = readable('incident');
    data.hideRows('incident', [all[0], all[250], all[499]]);
    const values = [...all, 'gone', '', ...all, ...all.map((id) => id.toUpperCase())];
    const { ids, hidden } = await read({
      ...(await select('incident')),
      among: among('sys_id', values),
    });
    expect([ids.sort(), hidden]).toEqual([readable('incident').sort(), 3]);
  });

  test('values may hold commas, and span columns', async () => {
    const { data, select, read } = await openInstance();
    const { sys_id } = data.insert('incident', { subcategory: 'a,b', priority: '2' });
    data.insert('incident', { subcategory: 'a', priority: '2' });
    const selection = await select('incident');
    const pair = {
      columns: ['subcategory', 'priority'],
      values: [
        ['a,b', '2'],
        ['a', '3'],
      ],
    };
    expect((await read({ ...selection, among: pair })).ids).toEqual([sys_id]);
    expect((await read({ ...selection, among: among('subcategory', ['a,b']) })).ids).toEqual([
      sys_id,
    ]);
    expect((await read({ ...selection, among: among('subcategory', []) })).ids).toEqual([]);
  });

  test.each([100, 400])('a table of %i long field names fits the URL', async (width) => {
    const { data, select, read, readable } = await openInstance();
    const names = Array.from(
      { length: width },
      (_, index) => `u_a_rather_long_field_name_${index}`,
    );
    data.defineTable({
      name: 'u_wide',
      fields: Object.fromEntries(names.map((name) => [name, 'string'])),
    });
    for (let index = 0; index < 300; index++) data.insert('u_wide', { [names.at(-1)]: 'last' });
    const selection = await select('u_wide');
    const fields = [...copiedFields(selection.table), names.at(-1)];
    for (const list of [undefined, among('sys_id', readable('u_wide'))]) {
      const { rows } = await read({ ...selection, among: list }, { fields });
      expect(rows.map((row) => row.at(-1))).toEqual(Array(300).fill('last'));
    }
  });

  test('a condition that is too long is refused before it is sent', async () => {
    const { source, select, read, requests } = await openInstance();
    const selection = await select('incident', `descriptionLIKE${'語'.repeat(900)}`);
    requests.length = 0;
    const refusal = {
      code: 'too_large',
      message: expect.stringMatching(/condition on incident is too long/),
    };
    await expect(read(selection)).rejects.toMatchObject(refusal);
    await expect(
      source.count({ ...selection, among: among('number', ['x']) }),
    ).rejects.toMatchObject(refusal);
    expect(requests).toEqual([]);
  });
});

describe('splitting', () => {
  async function sizes({ source }, selection, total) {
    const ranges = await source.split(selection, total);
    return Promise.all(ranges.map((range) => source.count({ ...selection, range })));
  }

  test('leaves a small table whole', async () => {
    const instance = await openInstance();
    expect(await sizes(instance, await instance.select('incident'), 30)).toEqual([30]);
  });

  test('balances skewed keys that are not hex, with one request a bound', async () => {
    const instance = await openInstance({ incidents: 0 });
    for (let index = 0; index < 1200; index++) {
      instance.data.insert('incident', { sys_id: `${index % 50 ? 'zz_import_' : 'A'}${index}` });
    }
    const selection = await instance.select('incident');
    instance.requests.length = 0;
    expect(await sizes(instance, selection, 1200)).toEqual([300, 300, 300, 300]);
    expect(instance.requests).toHaveLength(3 + 4);
  });

  test('bounds the ranges of a large table, in a multiple of the cap', async () => {
    const instance = await openInstance({ incidents: 100_004 }, { maxConcurrency: 2 });
    const selection = await instance.select('incident');
    expect(await sizes(instance, selection, 100_004)).toEqual(Array(4).fill(25_001));
  });

  test('covers a range once when bounds are hidden or the total is stale', async () => {
    const instance = await openInstance({ incidents: 2000 });
    const all = instance.readable('incident');
    instance.data.hideRows('incident', all.slice(400, 1300));
    const range = { after: [all[99]], upTo: [all[1899]] };
    const selection = { ...(await instance.select('incident')), range };
    for (const total of [1800, 3600, 900_000]) {
      expect((await sizes(instance, selection, total)).reduce((a, b) => a + b)).toBe(1800);
    }
  });
});

describe('a key that the user names', () => {
  test('is needed for a view', async () => {
    const { select, read } = await openInstance();
    const reading = read(await select('incident_sla'), { fields: ['inc_number'] });
    await expect(reading).rejects.toMatchObject({ code: 'no_usable_key' });
  });

  test('may be composite, and is paged, split and bounded', async () => {
    const { data, source, select, read } = await openInstance();
    data.defineTable({
      name: 'u_grid',
      fields: { u_a: 'string', u_b: 'integer', u_c: 'glide_date' },
    });
    const keys = ['x', 'y', 'z'].flatMap((a) =>
      Array.from({ length: 90 }, (_, b) =>
        ['2024-01-01', '2024-01-02'].map((c) => [a, String(b), c]),
      ).flat(),
    );
    for (const [u_a, u_b, u_c] of keys) data.insert('u_grid', { u_a, u_b, u_c });
    const selection = await select('u_grid', 'u_a=x^NQu_a!=x');
    selection.table.key = ['u_a', 'u_b', 'u_c'];
    await source.checkKey(selection.table);
    const ranges = await source.split(selection, keys.length);
    const parts = await Promise.all(
      ranges.map((range) => read({ ...selection, range }, { pageSize: 37 })),
    );
    expect(ranges).toHaveLength(2);
    expect(parts.flatMap(({ rows }) => rows)).toEqual(keys);
  });

  test('reads a view', async () => {
    const { data, source, select, read } = await openInstance();
    const selection = await select('incident_sla');
    selection.table.key = ['inc_sys_id', 'taskslatable_sys_id'];
    await source.checkKey(selection.table);
    const { rows } = await read(selection, { pageSize: 3 });
    expect(rows.length).toBeGreaterThan(3);
    expect(new Set(rows.map(String)).size).toBe(data.count('incident_sla'));
  });

  test.each([
    [['priority'], /priority is not unique in incident/],
    [['number', 'closed_at'], /number or closed_at is empty in \d+/],
    [['number', 'caller_id'], /cannot page incident by caller_id/],
  ])('%j is refused', async (key, message) => {
    const { source } = await openInstance();
    const checking = source.checkKey({ ...(await source.describe('incident')), key });
    await expect(checking).rejects.toMatchObject({
      code: 'no_usable_key',
      message: expect.stringMatching(message),
    });
  });
});

test('a table or key that the account may not query is named in the refusal', async () => {
  const { data, select, read } = await openInstance();
  data.denyTable('problem');
  data.denyQuery('incident', ['sys_id']);
  for (const name of ['problem', 'incident']) {
    await expect(read(await select(name))).rejects.toMatchObject({
      code: 'access_denied',
      message: expect.stringContaining(name),
      remedy: expect.stringContaining('query_range'),
    });
  }
});
