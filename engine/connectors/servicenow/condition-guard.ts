import type { Batch, Row } from '@/engine/data/batch';
import type { TableShape } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';
import {
  type Condition,
  everyRecord,
  type PortableTerm,
  type Term,
} from '@/engine/query/condition';
import { matches } from '@/engine/query/evaluate';
import { dottedName } from '@/engine/query/field-path';
import { matching } from './among';
import type { CallOptions } from './http/client';
import { keyColumns } from './keyset';
import { Scan } from './scan';
import type { TableApi } from './table-api';

const TRUST_MS = 60_000;

const isPortable = (term: Term): term is PortableTerm => 'column' in term;

/**
 * An instance drops a term whose field it does not know, such as one deleted since the condition
 * was checked, and returns too much. Rows that visibly match need no request. Otherwise our own
 * evaluation is only a suspicion, as collations and calculated fields differ, so the instance is
 * asked for the row with that field both empty and not: it answers only if it ignores the field.
 */
export class ConditionGuard {
  readonly #trustedUntil = new Map<string, number>();

  constructor(private readonly api: TableApi) {}

  async check(
    table: TableShape,
    condition: Condition,
    batch: Batch,
    options: CallOptions,
  ): Promise<void> {
    const terms = condition.blocks.flat(2).filter(isPortable);
    const doubted = new Map(
      terms.filter((term) => !this.#isTrusted(table, term)).map((term) => [dottedName(term), term]),
    );
    const suspect = doubted.size > 0 && findSuspect(condition, [...doubted.keys()], batch);
    if (!suspect) return;

    const key = table.key.map((name) => suspect[batch.indexOf(name)] ?? '');
    const probes = [...doubted].map(async ([field, term]) => {
      const tests = (['ISEMPTY', 'ISNOTEMPTY'] as const).map((test) => [
        { ...term, test, values: [] },
      ]);
      const impossible = matching({ ...everyRecord, blocks: [tests] }, keyColumns(table), [key]);
      if ((await new Scan(this.api, table, impossible, options).count({})) > 0) {
        const message = `The instance ignores the condition on ${field} of ${table.name}, so its answer was discarded.`;
        throw new SharelineError('invalid_condition', message, {
          remedy: 'Check that the field still exists, and that the account may query it.',
        });
      }
      this.#trustedUntil.set(`${table.name}.${field}`, Date.now() + TRUST_MS);
    });
    await Promise.all(probes);
  }

  #isTrusted(table: TableShape, term: PortableTerm): boolean {
    return Date.now() < (this.#trustedUntil.get(`${table.name}.${dottedName(term)}`) ?? 0);
  }
}

/** A row that lacks one of `fields`, or that fails the part of the condition we can evaluate. */
function findSuspect(condition: Condition, fields: string[], batch: Batch): Row | undefined {
  const indexes = new Map(batch.columns.map(({ name }, index) => [name, index]));
  const blocks = condition.blocks.map((block) =>
    block.filter((clause) => clause.every(isPortable)),
  );
  const portable = { ...condition, blocks };
  return batch.rows.find((row) => {
    const valueOf = (field: string) => row[indexes.get(field) ?? -1];
    return fields.some((field) => valueOf(field) === undefined) || !matches(portable, valueOf);
  });
}
