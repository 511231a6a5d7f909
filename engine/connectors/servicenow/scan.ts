import type { Page } from '@/engine/connectors/connector';
import type { Batch } from '@/engine/data/batch';
import type { Column, Key, KeyRange, TableShape } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';
import type { Condition } from '@/engine/query/condition';
import type { CallOptions } from './http/client';
import { compareKeys, keyColumns, keysetQuery, PAST_THE_END, type Span } from './keyset';
import type { Listed, Listing, TableApi } from './table-api';

type Window = Pick<Listing, 'offset' | 'maxRows' | 'counted'>;

interface Keyed extends Listed {
  keys: Key[];
}

/** How often a row may be listed by its key and then not come, before that counts as a fault. */
const MAX_VANISHED_ROWS = 5;

/**
 * Walks the matches of one condition in key order.
 *
 * An instance applies the limit first and its ACLs second. A full page therefore hides nothing,
 * but a short or empty one may be the end, or have hidden rows in it and more behind it. One
 * request for keys and a count tells which, and as both come from one response, records that are
 * inserted or deleted meanwhile are not mistaken for hidden ones.
 */
export class Scan {
  readonly #key: Column[];
  #hidesRows = false;

  constructor(
    private readonly api: TableApi,
    private readonly table: TableShape,
    private readonly condition: Condition,
    private readonly options: CallOptions = {},
  ) {
    this.#key = keyColumns(table);
  }

  /** Where few rows are expected, `counted` lets a page prove that it is the last. */
  async *pages(
    range: KeyRange,
    columns: Column[],
    { maxRows, counted }: Omit<Window, 'offset'> = {},
  ): AsyncGenerator<Page> {
    const { upTo } = range;
    const cursors = new Set([JSON.stringify(range.after)]);
    let { after } = range;
    let from: Key | undefined;
    let mayEndCleanly = !counted;
    let vanished = 0;
    for (;;) {
      const span = from ? { from, upTo } : { after, upTo };
      const page = await this.#fetch(span, columns, { maxRows, counted });
      const { batch } = page;
      const cursor = page.keys.at(-1);
      const isFull = batch.size === page.limit;
      let isLast = page.total === batch.size;
      if (!isFull && mayEndCleanly) {
        isLast = await this.#isAllOf(span, page.keys);
        mayEndCleanly = false;
      }

      if (cursor) {
        if (cursors.has(JSON.stringify(cursor))) throw this.#disobeyed();
        cursors.add(JSON.stringify(cursor));
        const isWhole = (isFull || isLast) && !from;
        const hidden = isWhole ? 0 : await this.#hiddenIn({ after, upTo: cursor });
        yield { batch, cursor, hidden };
        [after, from, vanished] = [cursor, undefined, 0];
      } else if (!isLast) {
        const rest = await this.#survey({ after, upTo }, 'until-readable');
        from = rest.firstReadable;
        isLast = !from;
        if (rest.hidden > 0) yield { batch, cursor: PAST_THE_END, hidden: rest.hidden };
        if (++vanished > MAX_VANISHED_ROWS) throw this.#disobeyed();
      }
      if (isLast) return;
    }
  }

  async count(range: KeyRange): Promise<number> {
    return (await this.#fetch(range, this.#key, { maxRows: 1, counted: true })).total;
  }

  /** The key of the match at `offset`, or of the first readable one soon after it. */
  async keyNear(range: KeyRange, offset: number): Promise<Key | undefined> {
    for (const maxRows of [10, 1000]) {
      const [key] = (await this.#fetch(range, this.#key, { offset, maxRows })).keys;
      if (key) return key;
    }
    return undefined;
  }

  /** Whether `span` hides nothing and ends where `keys` do. */
  async #isAllOf(span: Span, keys: Key[]): Promise<boolean> {
    const now = await this.#fetch(span, this.#key, { maxRows: keys.length + 1, counted: true });
    return now.total === now.keys.length && String(now.keys.at(-1)) === String(keys.at(-1));
  }

  async #hiddenIn(span: Span): Promise<number> {
    return (await this.#survey(span, 'whole')).hidden;
  }

  /** Counts the hidden rows of `span`, unless it is to stop at a readable one and finds one. */
  async #survey(
    span: Span,
    extent: 'whole' | 'until-readable',
  ): Promise<{ hidden: number; firstReadable?: Key }> {
    const readable = new Set<string>();
    for (let offset = 0; ;) {
      const { keys, limit, total } = await this.#fetch(span, this.#key, { offset, counted: true });
      if (extent === 'until-readable' && keys[0]) return { hidden: 0, firstReadable: keys[0] };
      for (const key of keys) readable.add(JSON.stringify(key));
      if (offset + limit < total) {
        // Only offsets can step over hidden rows. They overlap, because deletes shift them.
        offset += Math.ceil(limit * 0.9);
        continue;
      }
      const hidden = Math.max(0, total - readable.size);
      if (hidden === 0 || this.#hidesRows) return { hidden };

      // Even within one response the count is a query of its own, so a first sign is confirmed.
      this.#hidesRows = true;
      const again = await this.#survey(span, extent);
      this.#hidesRows = again.hidden > 0;
      return again;
    }
  }

  async #fetch(span: Span, columns: Column[], window: Window): Promise<Keyed> {
    const query = keysetQuery(this.condition, this.#key, span);
    const listing = { table: this.table.name, query, columns, ...window };
    const listed = await this.api.list(listing, this.options);
    const batch = this.#withKeys(listed.batch);
    const keys = batch.keys(this.table.key);
    this.#checkOrder(keys, span);
    return { ...listed, batch, keys };
  }

  /** A row whose key the account cannot read is as good as hidden. */
  #withKeys(batch: Batch): Batch {
    const indexes = this.table.key.map((name) => batch.indexOf(name));
    return batch.filter((row) => indexes.every((index) => row[index]));
  }

  /** An instance drops the parts of a query that it does not accept, and says nothing. */
  #checkOrder(keys: Key[], { after, from, upTo }: Span): void {
    let previous: Key | undefined;
    for (const key of keys) {
      const step = previous ? compareKeys(previous, key, this.#key) : -1;
      if (step === 0) throw repeatedKey(this.table);
      if (step > 0) throw this.#disobeyed();
      previous = key;
    }
    const [first] = keys;
    if (!first || !previous) return;
    const isOutside =
      (after && compareKeys(first, after, this.#key) <= 0) ||
      (from && compareKeys(first, from, this.#key) < 0) ||
      (upTo && compareKeys(previous, upTo, this.#key) > 0);
    if (isOutside) throw this.#disobeyed();
  }

  #disobeyed(): SharelineError {
    const { name, key } = this.table;
    const message = `The instance ignored the order or the range of ${key.join(', ')} on ${name}, so its answer was discarded.`;
    return new SharelineError('bad_response', message, {
      remedy: 'Give the account query_range access to the key, and check the table’s query rules.',
    });
  }
}

export function repeatedKey({ name, key }: TableShape): SharelineError {
  const message = `${key.join(', ')} is not unique in ${name}.`;
  return new SharelineError('no_usable_key', message, {
    remedy: 'Add fields to the key until no two records share it.',
  });
}
