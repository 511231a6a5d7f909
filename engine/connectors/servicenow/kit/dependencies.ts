import type { Dependency } from '@/engine/connectors/purger';
import { DICTIONARY_REMEDY } from '@/engine/connectors/servicenow/dictionary';
import { type Records, textColumn } from '@/engine/connectors/servicenow/records';
import type { Table } from '@/engine/data/table';
import { SharelineError } from '@/engine/errors';
import { term } from '@/engine/query/condition';

/** The platform makes these again, from an amount as entered and from the audit rows. */
const DERIVED_TABLE = /^(fx_currency_instance|fx_price|sys_history_set)$/;
/** The variables of a record producer, which belong to their record whatever the dictionary says. */
const PRODUCER_VARIABLES = 'question_answer.table_sys_id';

/** A catalog variable's value is the one thing that hangs on the row that refers to it. */
const VARIABLE_VALUE: Dependency = {
  name: 'sc_item_option.sys_id',
  table: 'sc_item_option',
  role: 'deleted',
  columns: ['sys_id'],
  parent: 'sc_item_option_mtom',
  parentColumns: ['sc_item_option'],
};

const FIELDS = [
  'name',
  'element',
  'internal_type',
  'reference',
  'reference_key',
  'reference_cascade_rule',
] as const;

/** What refers to a table's rows, by the dictionary. The kit finds the same for itself before it deletes. */
export async function dependenciesOf(
  records: Records,
  { name, ancestors }: Table,
): Promise<Dependency[]> {
  const [references, documents] = await Promise.all([
    records.lookUp('sys_dictionary', [...FIELDS], {
      field: 'reference',
      values: [name, ...ancestors],
      and: term(textColumn('internal_type'), '=', 'reference'),
    }),
    records.lookUp('sys_dictionary', [...FIELDS], {
      field: 'internal_type',
      values: ['document_id'],
    }),
  ]);
  if (references.hidden + documents.hidden > 0) {
    throw new SharelineError(
      'access_denied',
      `The account may not read every field that refers to ${name}.`,
      {
        remedy: DICTIONARY_REMEDY,
      },
    );
  }

  const found = [...references.rows, ...documents.rows].flatMap((entry): Dependency[] => {
    const { name: table = '', element = '', reference_cascade_rule: rule = 'clear' } = entry;
    if (rule === 'none' || DERIVED_TABLE.test(table)) return [];
    const link = `${table}.${element}`;
    return [
      {
        name: link,
        table,
        role: rule === 'clear' && link !== PRODUCER_VARIABLES ? 'cleared' : 'deleted',
        columns: [element],
        ...(entry.internal_type === 'reference' && { parent: entry.reference }),
        parentColumns: [entry.reference_key ?? 'sys_id'],
      },
    ];
  });
  if (name === VARIABLE_VALUE.parent) found.push(VARIABLE_VALUE);
  return found.sort((a, b) => a.name.localeCompare(b.name));
}
