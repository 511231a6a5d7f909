/** Long enough to dwarf a request's fixed cost, short enough for others to get a turn. */
const TARGET_MS = 8000;
/** Small enough to die young: larger pages cost the garbage collector more than they save. */
const TARGET_BYTES = 2 * 1024 * 1024;
const FIRST_PAGE_VALUES = 30_000;
const MAX_ROWS = 10_000;
/** Times below this say more about the network and this machine than about the instance. */
const TELLING_MS = 1000;
const SLOW_FACTOR = 3;

/** A page of several records is abandoned at this size, and asked for again in halves. */
export const MAX_PAGE_BYTES = 8 * TARGET_BYTES;

export interface PageCost {
  /** The limit that was asked for. */
  limit: number;
  rows: number;
  bytes: number;
  elapsedMs: number;
}

/** Learns how many rows of one table and field list to ask for at once. */
export class PageSize {
  #preferred: number;
  /** Lowered by a timeout, and regained slowly, since the quota behind it is still there. */
  #ceiling = MAX_ROWS;
  #usual?: { rows: number; elapsedMs: number };

  constructor(fieldCount: number) {
    this.#preferred = FIRST_PAGE_VALUES / fieldCount;
  }

  get rows(): number {
    return Math.max(1, Math.floor(Math.min(this.#preferred, this.#ceiling)));
  }

  /** False if the page that failed was as small as can be. */
  halve(failedLimit: number): boolean {
    this.#ceiling = Math.max(1, Math.min(this.#ceiling, failedLimit / 2));
    return failedLimit > 1;
  }

  /** Learns from a page, and says whether the instance has slowed. */
  observe({ limit, rows, bytes, elapsedMs }: PageCost): 'slow' | 'normal' {
    this.#ceiling = Math.min(MAX_ROWS, this.#ceiling * 1.25);
    // A last or a deliberately small page is mostly fixed cost.
    if (rows < Math.max(limit, this.rows) / 4) return 'normal';

    const byTime = (limit * TARGET_MS) / elapsedMs;
    // Where the instance is what takes the time, fewer requests matter more than the collector.
    const byBytes = (rows * TARGET_BYTES * (elapsedMs > TELLING_MS ? 2 : 1)) / bytes;
    // A slow query is as slow for few rows as for many, so time alone never makes pages tiny.
    this.#preferred = Math.min(limit * 4, byBytes, Math.max(byTime, limit / 2, 100));

    const usual = this.#usual ?? { rows, elapsedMs };
    const expectedMs = usual.elapsedMs * Math.max(1, rows / usual.rows);
    this.#usual = { rows: (usual.rows + rows) / 2, elapsedMs: (usual.elapsedMs + elapsedMs) / 2 };
    return elapsedMs > Math.max(TELLING_MS, expectedMs * SLOW_FACTOR) ? 'slow' : 'normal';
  }
}
