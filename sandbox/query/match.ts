import { DateTime } from 'luxon';
import { displayName } from '@/sandbox/data/display';
import type { Instance } from '@/sandbox/data/instance';
import { isInstant, isReference } from '@/sandbox/data/schema';
import type { Row, Table } from '@/sandbox/data/table';
import { readStamp, stampOf, wallClock } from '@/sandbox/data/time';
import { comparePart, parseCall, runDateHelper, toUnit } from './dates';
import { type Term, textSearch } from './parse';
import { comparable, compare, type Path, resolvePath } from './path';

export type Test = (row: Row) => boolean;

/** What each spelling of a comparison accepts, given the sign of left minus right. */
const comparisons: Record<string, (sign: number) => boolean> = {};
for (const [spellings, accepts] of [
  [['=', 'EE', 'SAMEAS'], (sign) => sign === 0],
  [['!=', 'NSAMEAS'], (sign) => sign !== 0],
  [['<', 'LT', 'LT_FIELD'], (sign) => sign < 0],
  [['<=', 'LE', 'LT_OR_EQUALS_FIELD'], (sign) => sign <= 0],
  [['>', 'GT', 'GT_FIELD'], (sign) => sign > 0],
  [['>=', 'GE', 'GT_OR_EQUALS_FIELD'], (sign) => sign >= 0],
] satisfies [string[], (sign: number) => boolean][]) {
  for (const spelling of spellings) comparisons[spelling] = accepts;
}

const holds = (spelling: string, sign: number) => comparisons[spelling]?.(sign) ?? false;

const never: Test = () => false;

/** Undefined for a term on a field that the table lacks, which an instance silently drops. */
export function compileTerm(instance: Instance, table: Table, term: Term): Test | undefined {
  if (term.path === textSearch) {
    const word = term.value.toLowerCase();
    return (row) => Object.values(row.values()).some((value) => value.toLowerCase().includes(word));
  }
  const path = resolvePath(instance, table, term.path);
  return path && new TermCompiler(instance, table, path).compile(term);
}

class TermCompiler {
  private readonly now: DateTime;

  constructor(
    private readonly instance: Instance,
    private readonly table: Table,
    private readonly path: Path,
  ) {
    this.now = DateTime.fromSeconds(instance.seconds(), { zone: instance.timeZone });
  }

  compile({ operator, value }: Term): Test | undefined {
    const { read, field } = this.path;
    switch (operator) {
      case 'ANYTHING':
        return () => true;
      case 'ISEMPTY':
      case 'EMPTYSTRING':
        return (row) => read(row) === '';
      case 'ISNOTEMPTY':
        return (row) => read(row) !== '';
      case '=':
      case '!=':
        if (value === '' || value === 'NULL') {
          return (row) => (read(row) === '') === (operator === '=');
        }
        if (field.type === 'boolean' && operator === '!=') {
          const equal = this.comparison('=', value);
          return (row) => !equal(row);
        }
        return this.comparison(operator, value);
      case '<':
      case '<=':
      case '>':
      case '>=':
        return this.comparison(operator, value);
      case 'IN':
      case 'NOT IN': {
        const convert = comparable(field);
        const items = value.split(',').filter(Boolean);
        const listed = new Set(items.map((item) => convert(this.operand(item) ?? '')));
        return this.filled((stored) => listed.has(convert(stored)) === (operator === 'IN'));
      }
      case 'BETWEEN':
        return this.between(value.split('@'));
      case 'ON':
        return this.between(value.split('@').slice(1));
      case 'NOTON': {
        const within = this.between(value.split('@').slice(1));
        return (row) => read(row) !== '' && !within(row);
      }
      case 'LIKE':
        return this.text(value, (stored, given) => stored.includes(given));
      case 'NOT LIKE':
      case 'NOTLIKE':
        return this.text(value, (stored, given) => !stored.includes(given));
      case 'STARTSWITH':
        return this.text(value, (stored, given) => stored.startsWith(given));
      case 'ENDSWITH':
        return this.text(value, (stored, given) => stored.endsWith(given));
      case 'INSTANCEOF':
        return this.filled((stored) =>
          (this.instance.tables.get(stored)?.lineage ?? []).some(({ name }) => name === value),
        );
      case 'DATEPART': {
        const call = parseCall(value.slice(value.indexOf('@') + 1));
        const [part = '', wanted = '', spelling = 'EE'] = call?.parameters ?? [];
        return this.filled((stored) => {
          const time = readStamp(stored).setZone(isInstant(field) ? this.now.zone : 'utc');
          return holds(spelling, comparePart(time, part, wanted));
        });
      }
      case 'MORETHAN':
      case 'LESSTHAN':
        return this.gap(operator === 'MORETHAN', value.split('@'));
      default:
        return operator.startsWith('RELATIVE')
          ? this.relative(operator.slice(-2), value.split('@'))
          : this.twoFields(operator, value);
    }
  }

  /** As in SQL, an empty value passes no comparison, not even a negative one. */
  private filled(test: (stored: string) => boolean): Test {
    const { read } = this.path;
    return (row) => {
      const stored = read(row);
      return stored !== '' && test(stored);
    };
  }

  /** A literal time is UTC. Undefined for a script that the sandbox cannot run. */
  private operand(value: string): string | undefined {
    const { field } = this.path;
    if (value.startsWith('javascript:')) return this.instant(runDateHelper(value, this.now));
    if (field.type === 'glide_date') return value.slice(0, 10);
    return isInstant(field) && value.length === 10 ? `${value} 00:00:00` : value;
  }

  private instant(utc: string | undefined): string | undefined {
    const isDate = this.path.field.type === 'glide_date';
    return utc && isDate ? wallClock(utc, this.instance.timeZone).slice(0, 10) : utc;
  }

  private comparison(spelling: string, value: string | undefined): Test {
    const operand = value && this.operand(value);
    const accepts = comparisons[spelling];
    if (operand === undefined || !accepts) return never;
    const convert = comparable(this.path.field);
    const given = convert(operand);
    return this.filled((stored) => accepts(compare(convert(stored), given)));
  }

  private between([from, to]: string[]): Test {
    const [above, below] = [this.comparison('>=', from), this.comparison('<=', to)];
    return (row) => above(row) && below(row);
  }

  private text(value: string, test: (stored: string, given: string) => boolean): Test {
    const { field, read, holder } = this.path;
    const given = value.toLowerCase();
    const byName = isReference(field) && field.type !== 'domain_id';
    return (row) => {
      const from = holder(row);
      const stored = byName ? displayName(from && this.instance.follow(from, field)) : read(row);
      return stored !== '' && test(stored.toLowerCase(), given);
    };
  }

  private twoFields(spelling: string, otherName: string): Test | undefined {
    const other = resolvePath(this.instance, this.table, otherName);
    if (!other) return undefined;
    const convert = comparable(this.path.field);
    return (row) => {
      const [left, right] = [this.path.read(row), other.read(row)];
      return left !== '' && right !== '' && holds(spelling, compare(convert(left), convert(right)));
    };
  }

  private relative(spelling: string, [, word = '', direction, amount]: string[]): Test {
    const unit = toUnit(word);
    if (!unit || !/^\d{1,6}$/.test(amount ?? '')) return never;
    const time = this.now.plus({ [unit]: (direction === 'ahead' ? 1 : -1) * Number(amount) });
    const operand = (moment: DateTime) => this.instant(stampOf(moment)) ?? '';
    return spelling === 'EE'
      ? this.between([operand(time.startOf(unit)), operand(time.endOf(unit))])
      : this.comparison(spelling, operand(time));
  }

  private gap(
    more: boolean,
    [otherName = '', word = '', side, amount]: string[],
  ): Test | undefined {
    const other = resolvePath(this.instance, this.table, otherName);
    const unit = toUnit(word);
    if (!other || !unit) return undefined;
    return (row) => {
      const [own, theirs] = [readStamp(this.path.read(row)), readStamp(other.read(row))];
      const gap = (side === 'before' ? theirs.diff(own) : own.diff(theirs)).as(unit);
      return more ? gap > Number(amount) : gap >= 0 && gap < Number(amount);
    };
  }
}
