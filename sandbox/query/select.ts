import type { Instance } from '@/sandbox/data/instance';
import { inKeyOrder, type Row, type Table } from '@/sandbox/data/table';
import { compileTerm, type Test } from './match';
import type { Query, Term } from './parse';
import { resolvePath, sortBy } from './path';

/** The rows that match a query, before any access rule. Work is done only when asked for. */
export interface Selection {
  count(): number;
  page(offset: number, limit: number): Row[];
}

/** The stretch of an array, in key order, that holds every match, and what is left to test. */
interface Scan {
  rows: Row[];
  from: number;
  to: number;
  test?: Test;
}

type Group = { term: Term; test: Test }[];

const indexed = ['sys_id', 'element_id', 'documentkey', 'table_sys_id', 'sys_attachment'];

export function select(instance: Instance, table: Table, query: Query): Selection {
  const blocks = query.blocks
    .map((block) =>
      block
        .map((group) =>
          group.flatMap((term) => {
            const test = compileTerm(instance, table, term);
            return test ? [{ term, test }] : [];
          }),
        )
        .filter((group) => group.length > 0),
    )
    // A block whose every term was dropped matches everything; one that had none is not there.
    .filter((_, at) => query.blocks[at]?.length);
  const scan = combine(
    table,
    blocks.map((block) => plan(table, block)),
    (row) => blocks.some((block) => passes(block, row)),
  );

  const order = query.order.flatMap(({ path, descending }) => {
    const resolved = resolvePath(instance, table, path);
    return resolved ? [{ ...resolved, descending }] : [];
  });
  const [first] = order;
  if (!first || (first.name === 'sys_id' && !first.descending)) return inScanOrder(scan);
  const matches = inScanOrder(scan).page(0, Infinity);
  const rows = first.name === 'sys_id' ? matches.reverse() : sortBy(matches, order);
  return inScanOrder({ rows, from: 0, to: rows.length });
}

const passes = (block: Group[], row: Row) =>
  block.every((group) => group.some(({ test }) => test(row)));

function plan(table: Table, block: Group[]): Scan {
  const lookUp = block.find((group) => group.every(({ term }) => isLookUp(term)));
  if (lookUp) {
    const found = lookUp.flatMap(({ term: { path, operator, value } }) =>
      (operator === 'IN' ? value.split(',') : [value]).flatMap((item) => table.lookUp(path, item)),
    );
    const rows = inKeyOrder([...new Set(found)]);
    return { rows, from: 0, to: rows.length, test: (row) => passes(block, row) };
  }

  const scan: Scan = { rows: table.rows, from: 0, to: table.rows.length };
  const rest = block.filter(([only, ...others]) => {
    if (!only || others.length > 0) return true;
    const { path, operator, value } = only.term;
    if (path !== 'sys_id' || !/^[<>]/.test(operator) || !isLiteral(value)) return true;
    // NUL makes the least key that sorts after this one.
    const past = operator === '>' || operator === '<=';
    const position = table.position(value.toLowerCase() + (past ? '\0' : ''));
    if (operator.startsWith('>')) scan.from = Math.max(scan.from, position);
    else scan.to = Math.min(scan.to, position);
    return false;
  });
  if (rest.length > 0) scan.test = (row) => passes(rest, row);
  return scan;
}

const isLiteral = (value: string) => !/^(|NULL|javascript:.*)$/s.test(value);

const isLookUp = ({ path, operator, value }: Term) =>
  indexed.includes(path) && (operator === '=' || operator === 'IN') && isLiteral(value);

function combine(table: Table, scans: Scan[], test: Test): Scan {
  const { rows } = table;
  if (scans.length <= 1) return scans[0] ?? { rows, from: 0, to: rows.length };
  if (scans.every((scan) => scan.rows !== rows)) {
    const found = inKeyOrder([...new Set(scans.flatMap((scan) => scan.rows))]);
    return { rows: found, from: 0, to: found.length, test };
  }
  const from = Math.min(...scans.map((scan) => (scan.rows === rows ? scan.from : 0)));
  const to = Math.max(...scans.map((scan) => (scan.rows === rows ? scan.to : rows.length)));
  return { rows, from, to, test };
}

function inScanOrder({ rows, from, to, test }: Scan): Selection {
  if (!test) {
    return {
      count: () => Math.max(0, to - from),
      page: (offset, limit) => rows.slice(from + offset, Math.min(to, from + offset + limit)),
    };
  }
  const matches: Row[] = [];
  let next = from;
  const findUpTo = (wanted: number) => {
    for (; next < to && matches.length < wanted; next++) {
      const row = rows[next] as Row;
      if (test(row)) matches.push(row);
    }
    return matches;
  };
  return {
    count: () => findUpTo(Infinity).length,
    page: (offset, limit) => findUpTo(offset + limit).slice(offset, offset + limit),
  };
}
