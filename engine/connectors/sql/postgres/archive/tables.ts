import type { Database } from '@/engine/connectors/sql/postgres/database';
import { tableSql } from '@/engine/connectors/sql/postgres/names';

/** Stored with each archive. Any change to these tables or to a version's text needs a new one. */
export const archiveFormat = 1;

export type Tables = ReturnType<typeof tablesIn>;

export function tablesIn(database: Database) {
  const named = (suffix: string) => tableSql(database.parse(`shareline_archive${suffix}`));
  return {
    archive: named(''),
    run: named('_run'),
    shape: named('_shape'),
    version: named('_version'),
    content: named('_content'),
    purge: named('_purge'),
    typed: named('_typed'),
  };
}

/** A version's hash, worked out by the server from the bytes that it holds. */
export const storedHash = `encode(sha256(convert_to(record || related, 'UTF8')), 'hex')`;

/** Does not depend on order, and changes if a version is altered, moved or removed. */
export const checksum = `count(*) || ':' || coalesce(sum(
  ('x' || left(encode(sha256(convert_to(key || hash, 'UTF8')), 'hex'), 15))::bit(60)::bigint), 0)`;

export function createTables(tables: Tables): string[] {
  const { archive, run, shape, version, content, purge, typed } = tables;
  return [
    `CREATE TABLE ${archive} (
      id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      name text NOT NULL UNIQUE,
      format integer NOT NULL,
      source text NOT NULL,
      source_table json NOT NULL,
      view text NOT NULL)`,
    `CREATE TABLE ${run} (
      archive integer REFERENCES ${archive},
      number integer,
      condition text NOT NULL,
      started_at timestamptz NOT NULL DEFAULT now(),
      completed_at timestamptz,
      checksum text,
      PRIMARY KEY (archive, number))`,
    `CREATE TABLE ${shape} (
      archive integer REFERENCES ${archive},
      id text,
      columns text[] NOT NULL,
      definition json NOT NULL,
      PRIMARY KEY (archive, id))`,
    `CREATE TABLE ${version} (
      archive integer,
      key text COLLATE "C",
      run integer,
      hash text NOT NULL,
      record text NOT NULL,
      related text NOT NULL,
      PRIMARY KEY (archive, key, run))`,
    `CREATE TABLE ${content} (
      archive integer,
      attachment text COLLATE "C",
      position integer,
      hash text NOT NULL,
      data bytea NOT NULL,
      PRIMARY KEY (archive, attachment, position))`,
    `CREATE TABLE ${purge} (
      archive integer,
      key text COLLATE "C",
      run integer,
      gone boolean NOT NULL,
      PRIMARY KEY (archive, key, run))`,
    // A source may hold a value that its own type forbids, and one must not break a whole view.
    `CREATE FUNCTION ${typed}(value text, INOUT result anyelement) LANGUAGE plpgsql STABLE AS
      'BEGIN result := value; EXCEPTION WHEN data_exception THEN result := NULL; END'`,
  ];
}
