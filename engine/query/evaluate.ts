import type { Cell } from '@/engine/data/batch';
import { compareValues } from './compare';
import { type Condition, matchesEmpty, type PortableTerm, requirePortable } from './condition';
import { dottedName } from './field-path';

function passes(term: PortableTerm, cell: Cell): boolean {
  if (!cell) return matchesEmpty(term);
  const [first = '', second = ''] = term.values;
  const against = (value: string) => compareValues(term.column.type, cell, value);
  switch (term.test) {
    case 'ISEMPTY':
      return false;
    case 'ISNOTEMPTY':
      return true;
    case '=':
    case 'IN':
      return term.values.some((value) => against(value) === 0);
    case '!=':
    case 'NOT IN':
      return term.values.every((value) => against(value) !== 0);
    case '<':
      return against(first) < 0;
    case '<=':
      return against(first) <= 0;
    case '>':
      return against(first) > 0;
    case '>=':
      return against(first) >= 0;
    case 'BETWEEN':
      return against(first) >= 0 && against(second) <= 0;
    case 'LIKE':
      return cell.toLowerCase().includes(first.toLowerCase());
    case 'NOT LIKE':
      return !cell.toLowerCase().includes(first.toLowerCase());
    case 'STARTSWITH':
      return cell.toLowerCase().startsWith(first.toLowerCase());
    case 'ENDSWITH':
      return cell.toLowerCase().endsWith(first.toLowerCase());
  }
}

/** Whether a record matches. `valueOf` gives canonical text for names such as `caller_id.name`. */
export function matches(condition: Condition, valueOf: (dottedField: string) => Cell): boolean {
  return condition.blocks.some((block) =>
    block.every((clause) =>
      clause.map(requirePortable).some((term) => passes(term, valueOf(dottedName(term)))),
    ),
  );
}
