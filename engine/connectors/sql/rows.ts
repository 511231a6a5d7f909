import type { WriteResult } from '@/engine/connectors/connector';
import { Batch, type Row } from '@/engine/data/batch';

export function emptyResult(): WriteResult {
  return { written: 0, unchanged: 0, existing: 0, superseded: 0, failed: [] };
}

export function addResults(a: WriteResult, b: WriteResult): WriteResult {
  return {
    written: a.written + b.written,
    unchanged: a.unchanged + b.unchanged,
    existing: a.existing + b.existing,
    superseded: a.superseded + b.superseded,
    failed: a.failed.concat(b.failed),
  };
}

/** Sets aside the rows that no table can take by key: those with none, and repeats. */
export function screenKeys(
  batch: Batch,
  key: string[],
): { sound: Batch; failed: WriteResult['failed'] } {
  const indexes = key.map((name) => batch.indexOf(name));
  const seen = new Set<string>();
  const failed: WriteResult['failed'] = [];
  const sound = batch.filter((row) => {
    const values = indexes.map((index) => row[index]);
    const identity = JSON.stringify(values);
    const missing = values.findIndex((value) => typeof value !== 'string');
    if (missing < 0 && !seen.has(identity)) {
      seen.add(identity);
      return true;
    }
    failed.push({
      key: values.map((value) => value ?? ''),
      cause:
        missing < 0
          ? 'An earlier record in the batch has the same key.'
          : `The key column ${key[missing]} has no value.`,
    });
    return false;
  });
  return { sound, failed };
}

/**
 * A statement sets the same columns in every row, and an absent cell must not be set. So rows go
 * into one batch for each set of columns that they have.
 */
export function groupByPresentCells(batch: Batch): Batch[] {
  const width = batch.columns.length;
  const groups = new Map<string, Row[]>();
  for (const row of batch.rows) {
    const whole = row.length === width && !row.includes(undefined);
    const pattern = whole ? '' : batch.columns.map((_, i) => +(row[i] !== undefined)).join('');
    const group = groups.get(pattern);
    if (group) group.push(row);
    else groups.set(pattern, [row]);
  }
  return [...groups].map(([pattern, rows]) => {
    if (!pattern) return new Batch(batch.columns, rows);
    const present = (_: unknown, index: number) => pattern[index] === '1';
    return new Batch(
      batch.columns.filter(present),
      rows.map((row) => row.filter(present)),
    );
  });
}
