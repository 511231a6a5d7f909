import { hash } from 'node:crypto';
import type { Version } from '@/engine/connectors/archive-store';
import { Batch } from '@/engine/data/batch';
import type { Bundle, Member, Shape } from '@/engine/data/bundle';
import type { Key, TableShape } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';

// A record is stored as [shape, cell…], and its related rows as [[shape, depth, cell…], …].
// JSON escapes NUL and lone surrogates, so any database can hold any value.

type Cells = Member['cells'];

export function hashOf({ record, related }: Pick<Version, 'record' | 'related'>): string {
  return hash('sha256', record + related);
}

export function toVersion(bundle: Bundle): Version {
  const record = JSON.stringify(([bundle.record.shape.id] as Cells).concat(bundle.record.cells));
  const rows = bundle.related.map(({ shape, depth, cells }) => [shape.id, depth, ...cells]);
  const related = JSON.stringify(rows);
  return { key: bundle.key, record, related, hash: hashOf({ record, related }) };
}

function damaged(): never {
  throw new SharelineError('conflict', 'The archived record does not match its checksum.');
}

function toMember(shapes: Shape[], id: unknown, depth: number, cells: unknown[]): Member {
  const shape = shapes.find((candidate) => candidate.id === id);
  return shape?.columns.length === cells.length
    ? { shape, depth, cells: cells as Cells }
    : damaged();
}

/** Throws if the version is not what was written. */
export function toBundle(version: Version, shapes: Shape[]): Bundle {
  if (hashOf(version) !== version.hash) damaged();
  const record = JSON.parse(version.record) as unknown[];
  const related = JSON.parse(version.related) as unknown[][];
  return {
    key: version.key,
    record: toMember(shapes, record[0], 0, record.slice(1)),
    related: related.map((row) => toMember(shapes, row[0], Number(row[1]), row.slice(2))),
  };
}

export interface Opened<V extends Version> {
  found: { version: V; bundle: Bundle }[];
  damaged: { version: V; key: Key; cause: string }[];
}

/** Sets aside the versions that are not what was written. */
export function openVersions<V extends Version>(versions: V[], shapes: Shape[]): Opened<V> {
  const opened: Opened<V> = { found: [], damaged: [] };
  for (const version of versions) {
    try {
      opened.found.push({ version, bundle: toBundle(version, shapes) });
    } catch (error) {
      if (!(error instanceof SharelineError)) throw error;
      opened.damaged.push({ version, key: version.key, cause: error.message });
    }
  }
  return opened;
}

/** How versions travel through a queue: the record's key, then the version itself. */
export function messageShape(name: string, key: string[]): TableShape {
  const keyNames = key.map((_, index) => `key${index}`);
  const columns = [...keyNames, 'record', 'related', 'hash'].map((name) => ({
    name,
    label: name,
    type: 'text' as const,
  }));
  return { name, columns, key: keyNames, version: [] };
}

export function toMessages({ columns }: TableShape, versions: Version[]): Batch {
  return new Batch(
    columns,
    versions.map(({ key, record, related, hash }) => [...key, record, related, hash]),
  );
}

export function fromMessages(batch: Batch): Version[] {
  return batch.rows.map((row) => {
    const [record, related, hash] = row.slice(-3) as [string, string, string];
    return { key: row.slice(0, -3) as Key, record, related, hash };
  });
}
