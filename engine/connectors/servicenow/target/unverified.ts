import type { ConnectorContext } from '@/engine/connectors/connector';

const MEMORY_SECONDS = 30 * 24 * 3600;

/**
 * The records that we began to insert and have not read back whole. Without this, a later write
 * that only inserts would take such a record for one that the instance had all along.
 */
export class Unverified {
  readonly #key: string;

  constructor(
    private readonly context: ConnectorContext,
    table: string,
  ) {
    this.#key = `shareline:unverified:${context.connectionId}:${table}`;
  }

  async among(ids: string[]): Promise<Set<string>> {
    const marks = ids.length > 0 ? await this.context.redis.smismember(this.#key, ids) : [];
    return new Set(ids.filter((_, index) => marks[index]));
  }

  async add(ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    await this.context.redis.multi().sadd(this.#key, ids).expire(this.#key, MEMORY_SECONDS).exec();
  }

  async remove(ids: string[]): Promise<void> {
    if (ids.length > 0) await this.context.redis.srem(this.#key, ids);
  }
}
