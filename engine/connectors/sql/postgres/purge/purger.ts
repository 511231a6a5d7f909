import { TooManyRows } from '@/engine/archive/read-bundles';
import type { Source } from '@/engine/connectors/connector';
import type {
  Coverage,
  Dependency,
  Obstacle,
  Purger,
  PurgeResult,
} from '@/engine/connectors/purger';
import type { Bundle } from '@/engine/data/bundle';
import type { Table } from '@/engine/data/table';
import { explain } from '@/engine/errors';
import { type Relation, relationQuery } from '@/engine/connectors/sql/postgres/catalog';
import type { Database } from '@/engine/connectors/sql/postgres/database';
import { postgresDialect } from '@/engine/connectors/sql/postgres/dialect';
import { isRowFault } from '@/engine/connectors/sql/postgres/errors';
import { deleteUnchanged, Miscount } from './delete';
import { type ForeignKey, foreignKeysQuery, toDependency } from './foreign-keys';
import { findReach } from './reach';
import { rowObstacles } from './row-obstacles';
import { schemaObstacles } from './schema-obstacles';

export class PostgresPurger implements Purger {
  constructor(
    private readonly database: Database,
    readonly source: Source,
  ) {}

  dependencies({ name }: Table): Promise<Dependency[]> {
    const { database } = this;
    return database.transaction(async (session) => {
      const [relation] = await session.rows<Relation>(relationQuery(database.parse(name)));
      if (!relation) return [];
      const { oid } = relation;
      const keys = await session.rows<ForeignKey>(foreignKeysQuery(oid, database.settings.schema));
      return keys.map((key) => toDependency(key, { name, oid }));
    });
  }

  obstacles(coverage: Coverage): Promise<Obstacle[]> {
    const { database } = this;
    return database.transaction(async (session) => {
      const reach = await findReach(database, session, coverage);
      const inRows = await rowObstacles(
        session,
        postgresDialect(database),
        coverage.selection,
        reach,
      );
      return [...schemaObstacles(reach), ...inRows];
    });
  }

  /** One transaction, unless a bad record undoes it. Halving then finds that record. */
  async purge(coverage: Coverage, bundles: Bundle[]): Promise<PurgeResult> {
    const { database } = this;
    const [first] = bundles;
    if (!first) return { deleted: 0, kept: 0, failed: [] };
    try {
      return await database.transaction((session) =>
        deleteUnchanged(database, session, coverage, bundles),
      );
    } catch (error) {
      const hasGrown = error instanceof TooManyRows;
      if (!hasGrown && !(error instanceof Miscount) && !isRowFault(error)) throw error;
      if (bundles.length === 1) {
        const failed = hasGrown ? [] : [{ key: first.key, cause: explain(error) }];
        return { deleted: 0, kept: 1 - failed.length, failed };
      }
      const middle = Math.ceil(bundles.length / 2);
      const a = await this.purge(coverage, bundles.slice(0, middle));
      const b = await this.purge(coverage, bundles.slice(middle));
      return {
        deleted: a.deleted + b.deleted,
        kept: a.kept + b.kept,
        failed: [...a.failed, ...b.failed],
      };
    }
  }
}
