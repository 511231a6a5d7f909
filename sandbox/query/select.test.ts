import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startSandbox } from '@/sandbox';

let sandbox;

beforeAll(async () => {
  // A Wednesday. In Sydney, eleven hours ahead, it is already Thursday.
  vi.setSystemTime('2026-03-11T20:00:00Z');
  sandbox = await startSandbox({ incidents: 600, timeZone: 'Australia/Sydney' });
  const { data } = sandbox;
  const u_owner = { type: 'reference', reference: 'sys_user' };
  const fields = { u_text: 'string', u_size: 'longint', u_at: 'glide_date_time', u_on: 'boolean' };
  data.defineTable({
    name: 'u_thing',
    extendable: true,
    fields: { ...fields, u_owner, u_other: 'string' },
  });
  data.defineTable({ name: 'u_part', extends: 'u_thing', fields: { u_extra: 'string' } });
  const owner = data.insert('sys_user', { name: 'Zoë Quill', title: 'Chief' }).sys_id;
  const insert = (table, sys_id, u_text, u_size, u_at, rest) =>
    data.insert(table, { sys_id, u_text, u_size, u_at, ...rest });
  insert('u_thing', 'a', 'Alpha', '9', '2026-03-11 12:59:59', { u_on: 'true', u_owner: owner });
  insert('u_thing', 'B', 'beta', '10', '2026-03-11 13:00:00', { u_other: 'BETA', u_owner: 'gone' });
  insert('u_thing', 'c', '', '', '');
  insert('u_part', 'd', 'G^mma', '9007199254740993', '2026-03-11 19:30:00', { u_other: 'x' });
});

afterAll(async () => {
  vi.useRealTimers();
  await sandbox.close();
});

const ids = (table, query) =>
  sandbox.data.query(table, query, { fields: [] }).map(({ sys_id }) => sys_id);

test.each([
  ['', 'aBcd'],
  ['u_text=ALPHA', 'a'],
  ['u_text!=alpha', 'Bd'],
  ['u_textNOT INalpha,beta', 'd'],
  ['u_textNOT LIKEph', 'Bd'],
  ['u_text<c', 'aB'],
  ['u_text=', 'c'],
  ['u_textISEMPTY', 'c'],
  ['u_text=g^^mma', 'd'],
  ['u_textSTARTSWITHB^ORu_textENDSWITHHA', 'aB'],
  ['u_on!=true', 'Bcd'],
  ['u_size>9', 'Bd'],
  ['u_size=9007199254740992', ''],
  ['u_size=9007199254740993', 'd'],
  ['u_size=9e1', 'a'],
  ['u_sizeBETWEEN9@10', 'aB'],
  ['u_text=alpha^ORu_text=beta^u_size=10', 'B'],
  ['u_text=alpha^NQu_text=beta^u_size=10', 'aB'],
  ['u_text=alpha^NQu_text=beta^sys_id>b', 'a'],
  ['u_size>0^EQ^u_text=beta', 'aBd'],
  ['u_misspelt=1', 'aBcd'],
  ['u_misspelt=1^u_text=beta', 'B'],
  ['u_misspelt=1^NQu_text=beta', 'aBcd'],
  ['u_extra=only on the child', 'aBcd'],
  ['u_owner.title=chief', 'a'],
  ['u_owner.titleISEMPTY', 'Bcd'],
  ['u_ownerLIKEquill', 'a'],
  ['u_textSAMEASu_other', 'B'],
  ['u_textNSAMEASu_other', 'd'],
  ['sys_class_nameINSTANCEOFu_part', 'd'],
  ['sys_class_nameINSTANCEOFu_thing', 'aBcd'],
  ['sys_id>A^sys_id<=C', 'Bc'],
  ['sys_idINd,b,nothing', 'Bd'],
  ['u_at>=2026-03-11 13:00:00', 'Bd'],
  ["u_at>=javascript:gs.dateGenerate('2026-03-12','start')", 'Bd'],
  ['u_atONToday@javascript:gs.beginningOfToday()@javascript:gs.endOfToday()', 'Bd'],
  ['u_atNOTONToday@javascript:gs.daysAgoStart(0)@javascript:gs.daysAgoEnd(0)', 'a'],
  ['u_at<=javascript:gs.endOfYesterday()', 'a'],
  ['u_at>javascript:gs.hoursAgo(7)', 'd'],
  ['u_atRELATIVEGE@hour@ago@7', 'Bd'],
  ['u_atRELATIVELT@minute@ago@30', 'aB'],
  ["u_atDATEPARTThursday@javascript:gs.datePart('dayofweek','thursday','EE')", 'Bd'],
  ['u_atMORETHANsys_created_on@hour@before@1', 'aB'],
  ['ORDERBYu_text', 'caBd'],
  ['ORDERBYDESCu_size', 'dBac'],
  ['ORDERBYu_on^ORDERBYDESCsys_id', 'dcBa'],
])('%j selects %j', (query, expected) => {
  expect(ids('u_thing', query).join('')).toBe(expected);
});

test('seeking by key selects what a scan selects', () => {
  const all = ids('task', '');
  const key = fc.oneof(fc.constantFrom(...all), fc.stringMatching(/^[0-9a-f]{1,3}$/));
  const term = fc.tuple(fc.constantFrom('<', '<=', '>', '>=', '=', 'IN'), key);
  const blocks = fc.array(fc.array(term, { minLength: 1, maxLength: 2 }), {
    minLength: 1,
    maxLength: 3,
  });
  const write = (query, suffix) =>
    query
      .map((block) => block.map((parts) => `sys_id${parts.join('')}${suffix}`).join('^'))
      .join('^NQ');
  // An alternative that never holds keeps a term from using the index.
  const agrees = (query) => {
    expect(ids('task', write(query, ''))).toEqual(ids('task', write(query, '^ORnumber=none')));
  };
  fc.assert(fc.property(blocks, agrees), { seed: 1 });
});
