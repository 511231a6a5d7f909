import { displayValue } from '@/sandbox/data/display';
import { toField, type Values } from '@/sandbox/data/schema';
import type { Row, Table } from '@/sandbox/data/table';
import { comparable, compare, type Path, resolvePath, sortBy } from '@/sandbox/query/path';
import { type Call, commaList, Failure, flag, json, type Reply, wrongMethod } from './exchange';
import { openTable, selectRows } from './reading';

const functions = ['min', 'max', 'sum', 'avg'] as const;

/** Hidden rows are counted like any other. */
export function aggregateApi(call: Call, [name = '']: string[]): Reply {
  if (call.method !== 'GET') throw wrongMethod(call);
  const table = openTable(call, name);
  const selection = selectRows(call, table);
  const paths = (parameter: string) =>
    commaList(call, parameter).map((path) => openPath(call, table, path));
  const counted = flag(call, 'sysparm_count');
  const asked = functions
    .map((name) => ({ name, paths: paths(`sysparm_${name}_fields`) }))
    .filter(({ paths }) => paths.length > 0);
  const groupBy = paths('sysparm_group_by');
  if (!counted && asked.length === 0) {
    throw new Failure(400, 'No aggregate parameter was specified');
  }

  const statsOf = (count: number, rows: Row[]) => {
    const stats: Record<string, string | Values> = counted ? { count: String(count) } : {};
    for (const { name, paths } of asked) {
      stats[name] = Object.fromEntries(
        paths.map((path) => [path.name, aggregate(name, path, rows)]),
      );
    }
    return stats;
  };
  const rows = asked.length || groupBy.length ? selection.page(0, Infinity) : [];
  if (groupBy.length === 0)
    return json(200, { result: { stats: statsOf(selection.count(), rows) } });

  const groups = ordered(
    call,
    table,
    groupRows(rows, groupBy).filter(having(call, table)),
    groupBy,
  );
  const result = groups.map((group) => ({
    stats: statsOf(group.length, group),
    groupby_fields: groupBy.map((path) => describeGroup(call, path, group[0])),
  }));
  return json(200, { result });
}

type Group = [Row, ...Row[]];

function openPath({ instance }: Call, table: Table, name: string): Path {
  const path = resolvePath(instance, table, name);
  if (!path) throw new Failure(400, `Invalid field ${name}`);
  return path;
}

function aggregate(name: string, { field, read }: Path, rows: Row[]): string {
  if (name === 'count') return String(rows.length);
  const values = rows.map(read).filter(Boolean);
  if (values.length === 0) return '';
  if (name === 'sum' || name === 'avg') {
    const sum = values.reduce((total, value) => total + Number(value), 0);
    return name === 'avg' ? (sum / values.length).toFixed(4) : String(Number(sum.toFixed(4)));
  }
  const convert = comparable(field);
  const wanted = name === 'min' ? -1 : 1;
  return values.reduce((best, next) =>
    compare(convert(next), convert(best)) === wanted ? next : best,
  );
}

function groupRows(rows: Row[], by: Path[]): Group[] {
  const groups = new Map<string, Group>();
  for (const row of rows) {
    const key = by.map(({ read }) => read(row).toLowerCase()).join('\0');
    const group = groups.get(key);
    if (group) group.push(row);
    else groups.set(key, [row]);
  }
  return [...groups.values()];
}

/** Reads `count^priority^>^3`. */
function having(call: Call, table: Table): (group: Group) => boolean {
  const tests = commaList(call, 'sysparm_having').map((clause) => {
    const [name = '', field = '', operator = '', limit] = clause.split('^');
    const path = openPath(call, table, field);
    return (group: Group) => {
      const sign = compare(Number(aggregate(name.toLowerCase(), path, group)), Number(limit));
      return operator === '!=' ? sign !== 0 : operator.includes('<=>'.charAt(sign + 1));
    };
  });
  return (group) => tests.every((test) => test(group));
}

/** Reads `state^DESC`, `COUNT` or `AVG^priority`; the grouped fields settle ties. */
function ordered(call: Call, table: Table, groups: Group[], groupBy: Path[]): Group[] {
  const byValue = ({ field, read }: Path) => ({ field, read: (group: Group) => read(group[0]) });
  const order = commaList(call, 'sysparm_order_by').map((clause) => {
    const [first = '', field = 'sys_id'] = clause.replace(/\^DESC$/, '').split('^');
    const descending = clause.endsWith('^DESC');
    if (!/^[A-Z]+$/.test(first)) return { ...byValue(openPath(call, table, first)), descending };
    const path = openPath(call, table, field);
    const read = (group: Group) => aggregate(first.toLowerCase(), path, group);
    return {
      field: first.startsWith('M') ? path.field : toField(first, 'float'),
      read,
      descending,
    };
  });
  return sortBy(groups, [...order, ...groupBy.map(byValue)]);
}

function describeGroup({ instance, params }: Call, path: Path, row: Row) {
  const mode = params.get('sysparm_display_value');
  const holder = path.holder(row);
  const shown = (holder && displayValue(instance, holder, path.field.name)) ?? '';
  return {
    field: path.name,
    value: mode === 'true' ? shown : path.read(row),
    ...(mode === 'all' && { display_value: shown }),
  };
}
