import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explain, SharelineError } from '@/engine/errors';
import { check } from '@/testing/query-tables';
import { readLiteral, writeLiteral } from './literal';
import { operators } from './operators';
import { formatTerm, joinBlocks, parseQuery, splitValue } from './parse';

function formatQuery({ blocks }) {
  return joinBlocks(blocks.map((block) => block.map((clause) => clause.map(formatTerm))));
}

const tidy = (text) => formatQuery(parseQuery(text));

function refusal(text) {
  try {
    return `accepted as ${tidy(text)}`;
  } catch (error) {
    expect(error.code).toBe('invalid_condition');
    return explain(error);
  }
}

test('OR binds tighter than AND, and NQ looser', () => {
  const fields = parseQuery('a=1^ORb=2^c=3^NQd=4').blocks.map((block) =>
    block.map((clause) => clause.map((term) => `${term.field}@${term.position}`)),
  );
  expect(fields).toEqual([[['a@0', 'b@6'], ['c@10']], [['d@16']]]);
});

test.each([
  ['InvoiceIdIN1,2', 'InvoiceId', 'IN', '1,2'],
  ['numberININC001', 'number', 'IN', 'INC001'],
  ['LOCATION=x', 'LOCATION', '=', 'x'],
  ['titleLIKEa=b', 'title', 'LIKE', 'a=b'],
  ['title=ISEMPTY', 'title', '=', 'ISEMPTY'],
  ['titleNOTLIKEx', 'title', 'NOT LIKE', 'x'],
  ['dueNOTON2025-01-31', 'due', 'NOTON', '2025-01-31'],
  ['aNSAMEASb', 'a', 'NSAMEAS', 'b'],
  ['sys_class_nameINSTANCEOFtask', 'sys_class_name', 'INSTANCEOF', 'task'],
  ['assigned_to=NULL', 'assigned_to', 'ISEMPTY', ''],
  ['assigned_to!=', 'assigned_to', 'ISNOTEMPTY', ''],
  ['titleLIKEprinter and scanner', 'title', 'LIKE', 'printer and scanner'],
  ['title=R&D', 'title', '=', 'R&D'],
  ['title=Sales AND MARKETING', 'title', '=', 'Sales AND MARKETING'],
  ['titleLIKE100%', 'title', 'LIKE', '100%'],
])('%s splits into %s, %s and %s', (text, field, operator, value) => {
  expect(parseQuery(text).blocks).toMatchObject([[[{ field, operator, value }]]]);
});

describe('text as people paste it', () => {
  test.each([
    '  active=true^titleLIKEe mail\n',
    '\uFEFFactive=true^titleLIKEe mail\r\n',
    '^active=true^titleLIKEe mail^',
    'active=true ^\n  titleLIKEe mail',
    'active=true^titleLIKEe mail^EQ',
    'active=true^titleLIKEe mail^EQ^ORDERBYDESCnumber^GROUPBYstate',
    'ORDERBYnumber^active=true^GOTOtitleLIKEe mail',
    'active%3Dtrue%5EtitleLIKEe%20mail',
    'active=true%5EtitleLIKEe+mail',
    'sysparm_query=active=true^titleLIKEe mail',
    'https://acme.example/incident_list.do?sysparm_query=active%3Dtrue%5EtitleLIKEe%20mail&sysparm_view=',
    'https://acme.example/nav_to.do?uri=%2Fincident_list.do%3Fsysparm_query%3Dactive%253Dtrue%255EtitleLIKEe%2520mail%26sysparm_view%3D',
    'https://acme.example/now/nav/ui/classic/params/target/incident_list.do%3Fsysparm_query%3Dactive%253Dtrue%255EtitleLIKEe%2520mail',
  ])('%j reads as the clean query', (text) => {
    expect(tidy(text)).toBe('active=true^titleLIKEe mail');
  });

  test.each([
    ['active = true AND x', /no spaces around its operators/],
    ['active is true', /no spaces around its operators/],
    ['title LIKE x', /no spaces around its operators/],
    ['category=network AND priority=1', /Join terms with \^/],
    ['category=network or stateIN1,2', /Join terms with \^/],
    ['category=network&priority=1', /Join terms with \^/],
    ['category=network\npriority=1', /line break/],
    ['category= network', /space after the operator/],
    ["category='network'", /no quotation marks/],
    ['category=“network”', /no quotation marks/],
    ['categoryIN(a,b)', /no parentheses/],
    ['(a=1^ORb=2)', /no parentheses/],
    ['category==network', /no such operator/],
    ['category<>network', /no such operator/],
    ['a=1^nonsense', /character 5, "nonsense": the term needs an operator/],
    ['a=1^EQ^b=2', /ignores what follows \^EQ/],
    ['a=1^NQ', /needs a term on each side/],
    ['^ORa=1', /needs a term on each side/],
    ['a=1^^b=2', /two carets/],
    ['a=1^ORDERBYb=2', /takes one field name/],
    ['a=1^RLQUERYb.c,>=1', /related list term/],
    ['titleLIKEe%20mail^a=1', /percent-encoded/],
    ['a%3D1%5Eb%3', /cut short/],
    ['https://acme.example/incident_list.do', /Copy query/],
    ['/incident_list.do?sysparm_query=a=1&sysparm_fixed_query=b=2', /whole filter/],
    ['a.b.c.d.e.f=1', /at most 4 references/],
    ['a=1^'.repeat(101), /at most 100 terms/],
    ['a'.repeat(4001), /limit is 4000/],
  ])('refusal %# names the cause', (text, message) => {
    expect(refusal(text)).toMatch(message);
  });
});

describe('fuzzing', () => {
  const fragment = fc.oneof(
    fc.constantFrom(...Object.keys(operators)),
    fc.constantFrom(...'title priority opened_at caller_id name worked cost due starts'.split(' ')),
    fc.constantFrom(
      ...`^ ^OR ^NQ ^EQ . , @ % " ' 1 2025-01-31 javascript: gs.daysAgo( )`.split(' '),
    ),
    fc.string({ maxLength: 2, unit: 'binary' }),
  );
  const soup = fc.array(fragment, { maxLength: 7 }).map((parts) => parts.join(''));
  const afterField = fc
    .tuple(
      fc.constantFrom('title', 'priority', 'opened_at', 'worked'),
      fc.constantFrom(...Object.keys(operators)),
      soup,
    )
    .map((parts) => parts.join(''));

  test('any text is accepted or explained, and formatting it changes no meaning', async () => {
    let accepted = 0;
    await fc.assert(
      fc.asyncProperty(fc.oneof(soup, afterField), async (text) => {
        const result = await check(text).catch((error) => error);
        if (result instanceof Error) return void expect(result).toBeInstanceOf(SharelineError);
        accepted++;
        expect(await check(tidy(text))).toEqual(result);
      }),
      { seed: 1, numRuns: 10_000 },
    );
    expect(accepted).toBeGreaterThan(500);
  });

  test('any text can be written as a value and read back', () => {
    fc.assert(
      fc.property(
        soup.filter(Boolean),
        fc.constantFrom('=', '<', 'LIKE', 'IN'),
        (text, operator) => {
          const value = writeLiteral(text, operator === 'IN' ? ',' : undefined);
          const [term] = parseQuery(`title${operator}${value}`).blocks.flat(2);
          expect([term.operator, ...splitValue(term).map(readLiteral)]).toEqual([operator, text]);
        },
      ),
      { seed: 1, numRuns: 10_000 },
    );
  });
});
