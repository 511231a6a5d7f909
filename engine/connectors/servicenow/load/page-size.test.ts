import { expect, test } from 'vitest';
import { PageSize } from './page-size';

/** Reads full pages from a model instance, and returns what the page size made of each. */
function readPages(size, count, { msPerRow = 0.01, bytesPerRow = 100, fixedMs = 50 }) {
  return Array.from({ length: count }, () => {
    const { rows } = size;
    const elapsedMs = fixedMs + rows * msPerRow;
    return size.observe({ limit: rows, rows, bytes: rows * bytesPerRow, elapsedMs });
  });
}

test('pages settle near eight seconds, and growing is not taken for slowness', () => {
  const size = new PageSize(500);
  expect(readPages(size, 10, { msPerRow: 4 })).not.toContain('slow');
  expect(size.rows).toBeCloseTo(1990, -2);
});

test('pages of long records stay near 2 MB', () => {
  const size = new PageSize(10);
  readPages(size, 3, { bytesPerRow: 2 ** 20 });
  expect(size.rows).toBe(2);
});

test('a query that is slow whatever its size keeps useful pages', () => {
  const size = new PageSize(60);
  readPages(size, 20, { fixedMs: 20_000 });
  expect(size.rows).toBe(100);
});

test('timeouts of parallel pages halve the size once, and it grows back', () => {
  const size = new PageSize(30);
  for (let page = 0; page < 4; page++) size.halve(1000);
  expect(size.rows).toBe(500);
  readPages(size, 20, {});
  expect(size.rows).toBe(10_000);
  expect(size.halve(1)).toBe(false);
});

test('waiting one turn in the instance’s queue is normal, but five times the time is slow', () => {
  const size = new PageSize(60);
  readPages(size, 5, { msPerRow: 4 });
  expect(readPages(size, 1, { msPerRow: 4, fixedMs: 4000 })).toEqual(['normal']);
  readPages(size, 10, { msPerRow: 4 });
  expect(readPages(size, 1, { msPerRow: 20 })).toEqual(['slow']);
});

test('a preview teaches nothing', () => {
  const size = new PageSize(30);
  size.observe({ limit: 10, rows: 10, bytes: 1000, elapsedMs: 900 });
  expect(size.rows).toBe(1000);
});
