import type { Row, Table } from '@/sandbox/data/table';
import { parseQuery, type Query } from '@/sandbox/query/parse';
import { select, type Selection } from '@/sandbox/query/select';
import { type Call, Failure, flag, noRecord, type Reply } from './exchange';
import { listReply, type Renderer } from './render';

/** The longest query string that the four addresses of a `Link` header have room for. */
const longestLinkedQuery = 4000;

const matchOperators = ['=', '!=', 'IN', 'NOT IN', 'ISEMPTY', 'ISNOTEMPTY'];

export function openTable({ instance, account }: Call, name: string): Table {
  const table = instance.findTable(name);
  if (!table) throw new Failure(400, `Invalid table ${name}`);
  if (instance.access.denies(account, 'table', table)) {
    throw new Failure(403, 'User Not Authorized', 'Failed API level ACL Validation');
  }
  return table;
}

export function openRow({ instance, account }: Call, table: Table, id: string): Row {
  const [row] = instance.access.readable(account, table.lookUp('sys_id', id));
  if (!row) throw noRecord();
  return row;
}

/** The rows that `sysparm_query` matches or, without it, the `field=value` parameters. */
export function selectRows(call: Call, table: Table): Selection {
  const { instance, params } = call;
  const pairs = [...params].filter(([name]) => !name.startsWith('sysparm_'));
  const query = parseQuery(
    params.get('sysparm_query') ?? pairs.map((pair) => pair.join('=')).join('^'),
  );
  checkQueryAccess(call, table, query);
  return select(instance, table, query);
}

function checkQueryAccess({ instance, account }: Call, table: Table, query: Query): void {
  const terms = query.blocks.flat(2);
  const ranged = [
    ...terms.filter((term) => !matchOperators.includes(term.operator)),
    ...query.order,
  ];
  const denied =
    [...terms, ...ranged].some(({ path }) =>
      instance.access.denies(account, 'fields', table, path),
    ) || ranged.some(({ path }) => instance.access.denies(account, 'query', table, path));
  if (!denied) return;
  throw new Failure(
    403,
    'Insufficient rights to query records',
    'Field(s) present in the query do not have permission to be read',
  );
}

function wholeNumber({ params }: Call, name: string, least: number): number | undefined {
  const given = params.get(name);
  if (!given) return undefined;
  if (/^\d{1,10}$/.test(given) && Number(given) >= least) return Number(given);
  throw new Failure(400, `Invalid value given for ${name}`);
}

/** One page. Hidden rows are taken out after the limit, so it may be short or empty. */
export function pageReply(call: Call, table: Table, renderer: Renderer, usualLimit: number): Reply {
  const limit = wholeNumber(call, 'sysparm_limit', 1) ?? usualLimit;
  const offset = wholeNumber(call, 'sysparm_offset', 0) ?? 0;
  const selection = selectRows(call, table);
  const headers: Reply['headers'] = {};
  if (!flag(call, 'sysparm_no_count')) {
    const total = selection.count();
    headers['X-Total-Count'] = String(total);
    if (total > limit && !flag(call, 'sysparm_suppress_pagination_header')) {
      headers.Link = pageLinks(call, offset, limit, total);
    }
  }
  const rows = call.instance.access.readable(call.account, selection.page(offset, limit));
  return listReply(rows, renderer, headers);
}

function pageLinks(call: Call, offset: number, limit: number, total: number): string {
  const params = new URLSearchParams(call.params);
  if (params.toString().length > longestLinkedQuery) {
    const detail = 'The requested query is too long to build the response pagination header URLs.';
    throw new Failure(400, 'Pagination not supported', detail);
  }
  const offsets = {
    first: 0,
    ...(offset > 0 && { prev: Math.max(0, offset - limit) }),
    ...(offset + limit < total && { next: offset + limit }),
    last: Math.floor((total - 1) / limit) * limit,
  };
  params.set('sysparm_limit', String(limit));
  return Object.entries(offsets)
    .map(([relation, at]) => {
      params.set('sysparm_offset', String(at));
      return `<${call.origin}${call.path}?${params}>;rel="${relation}"`;
    })
    .join(',');
}
