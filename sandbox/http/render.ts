import { displayValue } from '@/sandbox/data/display';
import { asEntered } from '@/sandbox/data/money';
import { isMoney, isReference } from '@/sandbox/data/schema';
import type { Row, Table } from '@/sandbox/data/table';
import { type Path, resolvePath } from '@/sandbox/query/path';
import { type Call, commaList, flag, jsonType, type Reply } from './exchange';

export interface Renderer {
  /** A record as JSON. */
  render(row: Row): string;
  width: number;
}

/** Shapes records as the request's `sysparm_` options ask. */
export function createRenderer(call: Call, table: Table): Renderer {
  const { instance, account } = call;
  const asked = commaList(call, 'sysparm_fields');
  const columns = [...new Set(asked.length ? asked : table.fields.keys())]
    .flatMap((name) => resolvePath(instance, table, name) ?? [])
    .map((path) => ({
      name: path.name,
      cell: createCell(call, path),
      hidden: instance.access.hider(account, path.field.name),
      holder: path.holder,
    }));
  // One object serves every row, and parsing gives it the layout that V8 serialises fastest.
  const blank = JSON.stringify(Object.fromEntries(columns.map(({ name }) => [name, ''])));
  const record = JSON.parse(blank) as Record<string, unknown>;
  return {
    width: columns.length,
    render(row) {
      for (const { name, cell, hidden, holder } of columns) {
        record[name] = hidden?.(holder(row) ?? row) ? undefined : cell(row);
      }
      return JSON.stringify(record);
    },
  };
}

function createCell(call: Call, { field, read, holder }: Path): (row: Row) => unknown {
  const { instance, origin, params } = call;
  const mode = params.get('sysparm_display_value')?.toLowerCase();
  const displayed = mode === 'true' || mode === 'all';
  const linked = isReference(field) && !flag(call, 'sysparm_exclude_reference_link');
  if (!displayed && !linked) return read;

  return (row) => {
    const from = holder(row);
    const value = read(row);
    const display_value = displayed && from ? displayValue(instance, from, field.name) : '';
    let link: string | undefined;
    if (linked && from && value) {
      const address = field.referenceKey ? `?${field.referenceKey}=${value}` : `/${value}`;
      link = `${origin}/api/now/table/${instance.targetOf(from, field)}${address}`;
    }
    if (mode === 'true') return link ? { display_value, link } : display_value;
    if (mode !== 'all') return link ? { link, value } : value;
    const currency_display_value = isMoney(field) && from ? asEntered(from, field.name) : undefined;
    return { display_value, link, value, currency_display_value };
  };
}

export function listReply(rows: Row[], renderer: Renderer, headers: Reply['headers']): Reply {
  // Encoding record by record keeps one emoji from making the whole page a slow, wide string.
  const records = rows.map((row, at) => Buffer.from((at ? ',' : '') + renderer.render(row)));
  return {
    status: 200,
    headers: { ...jsonType, ...headers },
    body: Buffer.concat([Buffer.from('{"result":['), ...records, Buffer.from(']}')]),
    size: { rows: rows.length, values: rows.length * renderer.width },
    firstHalf: () => Buffer.concat(records.slice(0, Math.ceil(records.length / 2))).toString(),
  };
}

export function recordReply(row: Row, renderer: Renderer, status = 200): Reply {
  const body = `{"result":${renderer.render(row)}}`;
  return { status, headers: jsonType, body, size: { rows: 1, values: renderer.width } };
}
