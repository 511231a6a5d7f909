import { describe, expect, test } from 'vitest';
import { explain, SharelineError } from '@/engine/errors';
import { check } from '@/testing/query-tables';
import { toServiceNow } from './to-servicenow';

const sent = async (text, context) => toServiceNow(await check(text, context));
const refusal = (text, context) => check(text, context).then(() => 'accepted', explain);
const database = { isInstance: false };

test('an unknown field is named, placed and corrected', async () => {
  await expect(check('active=true^prority=1')).rejects.toMatchObject({
    code: 'unknown_field',
    message: 'In the condition at character 13, "prority=1": incident has no field prority.',
    remedy: 'Did you mean priority?',
  });
});

test.each([
  ['caller_id.nmae=x', /sys_user has no field nmae. Did you mean name\?/],
  ['Short description=x', /Did you mean title\?/],
  ['title.name=x', /title is not a reference/],
  ['active=yes', /true or false/],
  ['priority=High', /whole number, not "High". Use a choice's value/],
  ['priority<2.5', /whole number/],
  ['cost>1e3', /a number such as/],
  ['cost>1,200', /a number such as/],
  ['opened_at>01/02/2025', /date and time such as/],
  ['opened_at>2025-02-30', /date and time such as/],
  ['opened_at>2025-01-31 08:00:00.5', /whole seconds/],
  ['due=2025-01-31 08:00:00', /a date such as/],
  ['caller_id=Ann', /caller_id.name=Ann/],
  ['priorityLIKE1', /LIKE does not apply to priority/],
  ['priorityIN', /needs a value/],
  ['priorityIN1,,2', /needs a value/],
  ['titleLIKE', /needs a value/],
  ['priorityBETWEEN1', /two values/],
  ['cost_currencyLIKEEUR', /only in copies/],
  ['commentsLIKEx', /kept in the journal/],
  ['priorityVALCHANGES', /previous values/],
  ['titleSAMEASnumbr', /Did you mean number\?/],
  ['titleINSTANCEOFnothing', /no table nothing/],
  ['caller_idDYNAMICme', /sys_id of a dynamic filter/],
  ['opened_atMORETHANclosed_at@fortnight@before@1', /closed_at@day@before@1/],
  ['opened_atRELATIVEGT@hours@ago@1', /form @hour@ago@3/],
  ['opened_at>javascript:gs.dayAgo(3)', /Did you mean gs.daysAgo\?/],
  ['opened_at>javascript:gs.daysAgo()', /whole number/],
  ['opened_at>javascript:gs.yearsAgo(99999)', /too far/],
  ["opened_at>javascript:gs.dateGenerate('2025-02-30','start')", /no date 2025-02-30/],
  ['priority>javascript:gs.daysAgo(1)', /does not hold dates/],
  ['bogus=javascript:gs.getUserID()', /no field bogus/],
  ['opened_at>javascript:gs.daysAgoStart(30', /not closed/],
  ['title=javascript:"a\\u005eb"', /caret/],
  ['RLQUERYtask_sla.task,>=1^breached=true^ENDRLQUERY', /task_sla has no field breached/],
])('%s is refused', async (text, message) => {
  expect(await refusal(text)).toMatch(message);
});

test('an outage while following a reference is not blamed on the condition', async () => {
  const outage = new SharelineError('unreachable', 'No answer.');
  await expect(check('caller_id.name=x', { describe: () => Promise.reject(outage) })).rejects.toBe(
    outage,
  );
});

test.each([
  ['active=TRUE^priority=+01', 'active=true^priority=1'],
  ['priorityIN1, 2,', 'priorityIN1,2'],
  ['opened_at>=2025-01-31', 'opened_at>=2025-01-31 00:00:00'],
  ['opened_at>=2025-01-31T08:00+01:00', 'opened_at>=2025-01-31 07:00:00'],
  ["worked>javascript:gs.getDurationDate('1 2:0:0')", 'worked>1970-01-02 02:00:00'],
  [
    'worked>1970-01-01 00:01:30^worked<120',
    'worked>1970-01-01 00:01:30^worked<1970-01-01 00:02:00',
  ],
  ['starts>08:30', 'starts>1970-01-01 08:30:00'],
  [`title=javascript:'"40"'`, 'title="40"'],
])('%s is sent as %s', async (text, expected) => {
  expect(await sent(text)).toBe(expected);
});

test('the table settles where a SQL column name ends', async () => {
  const text =
    'PLUGININa^ORIGIN=b^ORDER_ID=1^ORORIGINISEMPTY^LOCATIONLIKEc^Unit Price>1^Größe=2^InvoiceIdIN3';
  const { blocks } = await check(text, { table: 'Invoice', ...database });
  expect(
    blocks[0].map((clause) => clause.map((term) => `${term.column.name} ${term.test}`)),
  ).toEqual([
    ['PLUGIN IN'],
    ['ORIGIN ='],
    ['ORDER_ID =', 'ORIGIN ISEMPTY'],
    ['LOCATION LIKE'],
    ['Unit Price >'],
    ['Größe ='],
    ['InvoiceId IN'],
  ]);
});

describe('dates in Berlin, the day after the clocks went forward', () => {
  const berlin = { timeZone: 'Europe/Berlin' };

  test.each([
    ['gs.beginningOfToday()', '2025-03-30 22:00:00'],
    ['gs.beginningOfYesterday()', '2025-03-29 23:00:00'],
    ['gs.endOfYesterday()', '2025-03-30 21:59:59'],
    ['gs.beginningOfLastWeek()', '2025-03-23 23:00:00'],
    ['gs.endOfLastMonth()', '2025-02-28 22:59:59'],
    ['gs.beginningOfNextQuarter()', '2025-03-31 22:00:00'],
    ['gs.beginningOfLast7Days()', '2025-03-23 23:00:00'],
    ['gs.hoursAgo(48)', '2025-03-29 12:00:00'],
    ['gs.daysAgoEnd(-1)', '2025-04-01 21:59:59'],
    ['gs.monthsAgoStart(1)', '2025-01-31 23:00:00'],
    ["gs.dateGenerate('2025-01-31','08:00:00')", '2025-01-31 07:00:00'],
  ])('%s is %s UTC', async (helper, expected) => {
    expect(await sent(`opened_at>javascript:${helper}`, berlin)).toBe(`opened_at>${expected}`);
  });

  test('a bare time is UTC, whatever the zone', async () => {
    expect(await sent('opened_at>2025-01-31 08:00:00', berlin)).toBe(
      'opened_at>2025-01-31 08:00:00',
    );
  });

  test('NOTON is before the day or after it', async () => {
    expect(await sent('active=true^opened_atNOTON2025-01-31', berlin)).toBe(
      'active=true^opened_at<2025-01-30 23:00:00^ORopened_at>2025-01-31 22:59:59',
    );
  });

  test('columns without a zone follow the local calendar, to the last microsecond', async () => {
    const today = 'ONToday@javascript:gs.beginningOfToday()@javascript:gs.endOfToday()';
    const { blocks } = await check(`due${today}^noted_at${today}`, { ...berlin, ...database });
    expect(blocks.flat(2).map((term) => term.values)).toEqual([
      ['2025-03-31', '2025-03-31'],
      ['2025-03-31 00:00:00', '2025-03-31 23:59:59.999999'],
    ]);
  });
});

test.each([
  ['active=true', false],
  ["opened_at>javascript:gs.dateGenerate('2025-01-31','start')", false],
  ['opened_atON2025-01-31', false],
  ['opened_at<javascript:gs.daysAgo(30)', true],
  ['opened_atRELATIVELT@hour@ago@1', true],
  ['active=true^NQcaller_id.vip=true', true],
])('%s is volatile: %s', async (text, volatile) => {
  expect((await check(text)).volatile).toBe(volatile);
});

test.each([
  ['titleSAMEASnumber', false],
  ['titleSAMEAScaller_id.name', true],
  ['titleANYTHING', false],
  ['opened_atMORETHANclosed_at@day@before@1', false],
  ["opened_atDATEPARTMonday@javascript:gs.datePart('dayofweek','monday','EE')", false],
  ['caller_id=javascript:gs.getUserID()', true],
  [`caller_idDYNAMIC${'a'.repeat(32)}`, true],
  ['123TEXTQUERY321=printer', true],
  ['RLQUERYtask_sla.task,>=1^has_breached=true^ENDRLQUERY', true],
])('%s goes to an instance as written and nowhere else', async (encoded, volatile) => {
  expect(await check(encoded)).toEqual({ blocks: [[[{ encoded }]]], volatile });
  expect(await refusal(encoded, database)).toMatch(/only a ServiceNow instance can evaluate/);
});

test("searching a reference is left to the instance, which reads the record's name", async () => {
  expect(await check('caller_idLIKEann')).toEqual({
    blocks: [[[{ encoded: 'caller_idLIKEann' }]]],
    volatile: true,
  });
});
