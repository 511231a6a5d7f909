import type { Source } from '@/engine/connectors/connector';
import type {
  Coverage,
  Dependency,
  Obstacle,
  Purger,
  PurgeResult,
} from '@/engine/connectors/purger';
import type { Bundle } from '@/engine/data/bundle';
import type { Key, Table } from '@/engine/data/table';
import { dependenciesOf } from './dependencies';
import type { Kit } from './kit';
import { findObstacles, tablesOf } from './obstacles';
import { purgeBundles } from './purge';
import { ExactSource } from './source';
import { createThrowaway } from './throwaway';

/** All but `dependencies` throws, with a remedy, unless the kit is ready and serves the tables. */
export class KitPurger implements Purger {
  readonly source: Source;

  constructor(private readonly kit: Kit) {
    this.source = new ExactSource(kit);
  }

  dependencies(table: Table): Promise<Dependency[]> {
    return dependenciesOf(this.kit.records, table);
  }

  async obstacles(coverage: Coverage): Promise<Obstacle[]> {
    await this.kit.require(tablesOf(coverage));
    return findObstacles(this.kit, coverage);
  }

  async purge(coverage: Coverage, bundles: Bundle[]): Promise<PurgeResult> {
    await this.kit.require(tablesOf(coverage));
    return purgeBundles(this.kit, coverage, bundles);
  }

  async createThrowaway(table: Table): Promise<Key> {
    await this.kit.require([table.name]);
    return createThrowaway(this.kit, table);
  }
}
