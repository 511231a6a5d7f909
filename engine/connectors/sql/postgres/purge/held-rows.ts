import type { Dialect } from '@/engine/connectors/sql/dialect';
import { type Bundle, keyOf, type Member } from '@/engine/data/bundle';
import type { Key } from '@/engine/data/table';
import type { Database } from '@/engine/connectors/sql/postgres/database';
import { postgresDialect } from '@/engine/connectors/sql/postgres/dialect';
import type { Reach, Reached } from './reach';

export interface HeldRow {
  key: Key;
  member: Member;
  /** One row can hang on several records. */
  bundles: Bundle[];
}

/** By the JSON text of their keys. */
export type Rows = Map<string, HeldRow>;

/** The rows of some bundles, table by table. */
export class HeldRows {
  readonly #dialect: Dialect;
  readonly #deleted = new Map<string, Rows>();
  readonly #cleared = new Map<string, Rows>();

  constructor(
    database: Database,
    readonly reach: Reach,
    readonly bundles: Bundle[],
  ) {
    this.#dialect = postgresDialect(database);
    for (const { names } of reach.tables) {
      const deleted: Rows = new Map();
      const cleared: Rows = new Map();
      for (const name of names) {
        this.#deleted.set(name, deleted);
        this.#cleared.set(name, cleared);
      }
    }
    for (const bundle of bundles) {
      this.#add(bundle, bundle.record);
      for (const member of bundle.related) this.#add(bundle, member);
    }
  }

  deleted({ table }: Reached): Rows {
    return this.#deleted.get(table.name) as Rows;
  }

  cleared({ table }: Reached): Rows {
    return this.#cleared.get(table.name) as Rows;
  }

  /** A test that the row of `table` called `alias` is one of `rows`. */
  among({ table }: Reached, alias: string, rows: Rows): string {
    const keys = Array.from(rows.values(), ({ key }) => key);
    return keys.length > 0 ? this.#dialect.among(table.name, alias, table.key, keys) : 'false';
  }

  #add(bundle: Bundle, member: Member): void {
    const { role, name } = member.shape;
    const rows = (role === 'cleared' ? this.#cleared : this.#deleted).get(name) as Rows;
    const key = keyOf(member);
    const id = JSON.stringify(key);
    const known = rows.get(id);
    if (known) known.bundles.push(bundle);
    else rows.set(id, { key, member, bundles: [bundle] });
  }
}
