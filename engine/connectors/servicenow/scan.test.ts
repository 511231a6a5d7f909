import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { connect, copiedFields, listen, openInstance } from '@/testing/servicenow';

/** Edits the query of each request for incidents, as an instance does that drops a part of it. */
function dropFromQueries(sandbox, part) {
  sandbox.onRequest(({ path, params }) => {
    if (!path.endsWith('/incident')) return;
    params.set('sysparm_query', params.get('sysparm_query').replace(part, ''));
  });
}

describe('paging', () => {
  test('goes on past the 10,000 rows of a default page', async () => {
    const { select, read, readable } = await openInstance({ incidents: 28_124 });
    const { ids, hidden } = await read(await select('incident'));
    expect(ids).toHaveLength(28_124);
    expect(ids).toEqual(readable('incident'));
    expect(hidden).toBe(0);
  });

  test.each(['active=false', 'priority=1^NQpriority=4^ORpriority=5', 'caller_id.active=true'])(
    'keeps both the condition %s and the cursor on every page',
    async (query) => {
      const { select, read, readable } = await openInstance({ incidents: 300 });
      const { ids, pages } = await read(await select('incident', query), { pageSize: 20 });
      expect(pages.length).toBeGreaterThan(1);
      expect(ids).toEqual(readable('incident', query));
    },
  );

  test('asks for no counts, links or other requests while pages are full', async () => {
    const { select, read, requests } = await openInstance({ incidents: 35 });
    const selection = await select('incident');
    requests.length = 0;
    await read(selection, { fields: ['sys_id', 'caller_id'], pageSize: 10 });
    const sent = requests.map(({ params }) => Object.fromEntries(params));
    const page = { sysparm_no_count: 'true', sysparm_exclude_reference_link: 'true' };
    expect(sent).toMatchObject([page, page, page, page, { sysparm_fields: 'sys_id' }]);
    expect(requests.some(({ headers }) => headers.cookie)).toBe(false);
  });

  test('fetches nothing until the next page is asked for', async () => {
    const { source, select, requests } = await openInstance();
    const selection = await select('incident');
    requests.length = 0;
    const columns = selection.table.columns.slice(0, 1);
    await source.read(selection, columns, { pageSize: 10 })[Symbol.asyncIterator]().next();
    await source.settledAt();
    expect(requests).toHaveLength(2);
  });

  test('treats keys as opaque', async () => {
    const { data, select, read, readable } = await openInstance();
    for (const sys_id of [
      'global',
      'glide.maint',
      'ABCDEF',
      'abcdeg',
      'Zed',
      '_x',
      'a b&c%',
      'é',
    ]) {
      data.insert('incident', { sys_id });
    }
    const { ids } = await read(await select('incident'), { pageSize: 1 });
    expect(ids).toEqual(readable('incident'));
  });

  test('resumes within one second of updates', async () => {
    const { data, select, read } = await openInstance();
    const sys_updated_on = '2030-01-01 00:00:00';
    for (let index = 0; index < 250; index++) data.insert('incident', { sys_updated_on });
    const selection = await select('incident', `sys_updated_on>=${sys_updated_on}`);
    const [{ cursor }] = (await read(selection, { pageSize: 100 })).pages;
    expect((await read({ ...selection, range: { after: cursor } })).ids).toHaveLength(150);
  });

  test('records that come and go between requests are neither lost, repeated nor hidden', async () => {
    const { sandbox, data, select, read, readable } = await openInstance({ incidents: 120 });
    const selection = await select('incident');
    const lasting = readable('incident');
    const passing = [];
    sandbox.onRequest(() => {
      passing.push(data.insert('incident').sys_id, data.insert('incident').sys_id);
      data.delete('incident', passing.shift());
    });
    for (const pageSize of [7, 50, 1000]) {
      const { ids, hidden } = await read(selection, { pageSize });
      expect(ids.filter((id) => lasting.includes(id))).toEqual(lasting);
      expect(hidden).toBe(0);
    }
  });

  test('an instance that silently caps the limit does not end the read', async () => {
    const { sandbox, select, read } = await openInstance({ incidents: 45 });
    const selection = await select('incident');
    sandbox.onRequest(({ params }) => params.set('sysparm_limit', '10'));
    expect(await read(selection)).toMatchObject({ ids: { length: 45 }, hidden: 0 });
  });
});

describe('hidden rows', () => {
  test('an empty page is not the end', async () => {
    const { data, select, read, readable } = await openInstance();
    data.hideRows('incident', readable('incident').slice(10, 20));
    const { ids, hidden } = await read(await select('incident'), { pageSize: 10 });
    expect([ids.length, hidden]).toEqual([20, 10]);
  });

  test('each is counted once, wherever they lie and wherever reading resumes', async () => {
    const { data, select, read, readable } = await openInstance({ incidents: 24 });
    const selection = await select('incident');
    const all = readable('incident');
    const runs = fc.array(fc.tuple(fc.nat(23), fc.nat(24)), { maxLength: 3 });
    const property = fc.asyncProperty(
      runs,
      fc.integer({ min: 1, max: 25 }),
      fc.option(fc.nat(23), { nil: undefined, freq: 2 }),
      async (runs, pageSize, last) => {
        const secret = new Set(runs.flatMap(([start, length]) => all.slice(start, start + length)));
        const lift = data.hideRows('incident', [...secret]);
        const inRange = all.slice(0, (last ?? 23) + 1);
        const upTo = last === undefined ? undefined : [all[last]];
        const [ids, counts] = [[], []];
        // Each round keeps only its first page, as if the worker were killed after it.
        for (let after; ;) {
          const [page] = (await read({ ...selection, range: { after, upTo } }, { pageSize })).pages;
          if (!page) break;
          ids.push(...page.batch.cells('sys_id'));
          counts.push(page.hidden);
          after = page.cursor;
        }
        const whole = await read({ ...selection, range: { upTo } }, { pageSize });
        lift();
        const expected = inRange.filter((id) => !secret.has(id));
        const hidden = inRange.length - expected.length;
        expect([ids, counts.reduce((a, b) => a + b, 0)]).toEqual([expected, hidden]);
        expect([whole.ids, whole.hidden]).toEqual([expected, hidden]);
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 25 });
  });

  test('runs longer than any one request are stepped over', async () => {
    const { sandbox, data, select, read, readable } = await openInstance({ incidents: 600 });
    const selection = await select('incident');
    const all = readable('incident');
    data.hideRows('incident', [...all.slice(5, 300), ...all.slice(400)]);
    sandbox.failNext('timeoutError', { times: 8 });
    const { ids, hidden } = await read(selection);
    expect([ids, hidden]).toEqual([readable('incident'), 495]);
  });

  test('stay exact while other records come and go', async () => {
    const { sandbox, data, select, read, readable } = await openInstance({ incidents: 100 });
    const selection = await select('incident');
    data.hideRows(
      'incident',
      readable('incident').filter((_, index) => index % 4 === 3),
    );
    let passing;
    sandbox.onRequest(() => {
      if (passing) data.delete('incident', passing);
      passing = data.insert('incident').sys_id;
    });
    expect((await read(selection, { pageSize: 9 })).hidden).toBe(25);
  });

  test('a count that a write overtakes within one response is not taken for one', async () => {
    const { sandbox, signIn, select } = await openInstance();
    const selection = await select('incident');
    let overtaken = 2;
    const url = await listen(async ({ url, headers: { authorization } }, response) => {
      const answer = await fetch(sandbox.url + url, { headers: { authorization } });
      const total = answer.headers.get('x-total-count');
      if (total) response.setHeader('x-total-count', Number(total) + Number(overtaken-- > 0));
      response.end(await answer.text());
    });
    const pages = [];
    const { source } = connect({ ...signIn, url });
    for await (const page of source.read(selection, selection.table.columns.slice(0, 1)))
      pages.push(page);
    expect(pages).toMatchObject([{ batch: { size: 30 }, hidden: 0 }]);
    expect(overtaken).toBeLessThan(0);
  });

  test('journals that the account cannot read are counted, not taken for none', async () => {
    const { sandbox, data, select, read, readable } = await openInstance();
    data.hideRows('sys_journal_field', () => true);
    const values = readable('incident').map((id) => [id]);
    const among = { columns: ['element_id'], values };
    const { ids, hidden } = await read({ ...(await select('sys_journal_field')), among });
    expect(hidden).toBeGreaterThan(0);
    expect([ids, hidden]).toEqual([
      [],
      sandbox.data.count('sys_journal_field', `element_idIN${values}`),
    ]);
  });
});

describe('an instance that ignores part of the query', () => {
  test.each([
    ['the cursor', /sys_id>\w+\^/],
    ['the upper bound', /sys_id<=\w+\^/],
  ])('%s', async (_, part) => {
    const { sandbox, select, read, readable } = await openInstance();
    const selection = await select('incident');
    const all = readable('incident');
    dropFromQueries(sandbox, part);
    const reading = read({ ...selection, range: { after: [all[5]], upTo: [all[20]] } });
    await expect(reading).rejects.toThrow(/ignored the order or the range of sys_id/);
  });

  test('the cursor, among keys whose order we cannot judge', async () => {
    const { sandbox, data, select, read } = await openInstance({ incidents: 0 });
    for (const sys_id of ['-', '.', '_', '~']) data.insert('incident', { sys_id });
    const selection = await select('incident');
    dropFromQueries(sandbox, /sys_id>.\^/);
    await expect(read(selection, { pageSize: 2 })).rejects.toThrow(/ignored the order/);
  });

  test('the order', async () => {
    const { sandbox, select, read } = await openInstance();
    const selection = await select('incident');
    sandbox.onRequest(({ params }) => params.set('sysparm_query', 'ORDERBYnumber'));
    await expect(read(selection)).rejects.toThrow(/ignored the order/);
  });

  test('a field that the table lacks', async () => {
    const { select, read } = await openInstance();
    const { condition } = await select('incident', 'severity=1');
    const { table } = await select('task');
    await expect(read({ table, condition })).rejects.toThrow(/ignores the condition on severity/);
  });

  test('a field that it returns', async () => {
    const { sandbox, select, read } = await openInstance();
    const selection = await select('incident', 'priority=1');
    dropFromQueries(sandbox, /priority[^^]*\^/g);
    const reading = read(selection, { fields: ['sys_id', 'priority'] });
    await expect(reading).rejects.toThrow(/ignores the condition on priority/);
  });
});

test('with every fault on, each readable row arrives once and the rest are counted', async () => {
  const { sandbox, data, source, select, read, readable } = await openInstance({ incidents: 4000 });
  sandbox.setFaults('all');
  const selection = await select('incident');
  const ranges = await source.split(selection, await source.count(selection));
  const fields = copiedFields(selection.table);
  const parts = await Promise.all(
    ranges.map((range) => read({ ...selection, range }, { fields, pageSize: 200 })),
  );
  const expected = readable('incident');
  expect(parts.flatMap(({ ids }) => ids)).toEqual(expected);
  expect(parts.reduce((sum, { hidden }) => sum + hidden, 0)).toBe(
    data.count('incident') - expected.length,
  );
  expect(Object.keys(sandbox.stats().faults).length).toBeGreaterThan(8);
});
