import type { Row, Table } from './table';

export const accounts = ['admin', 'sync', 'itil'] as const;

export type Account = (typeof accounts)[number];

export interface Rule {
  /** Covers the table's descendants too. */
  table: string;
  denies: 'table' | 'rows' | 'fields' | 'query' | 'writes';
  fields?: string[];
  /** Every row if left out. */
  where?: (row: Row) => boolean;
  /** Every account but admin if left out. */
  account?: Account;
}

const covers = (rule: Rule, table: Table) => table.lineage.some(({ name }) => name === rule.table);

/** Access control lists, reduced to what a client can observe of them. */
export class Access {
  private readonly rules = new Set<Rule>();

  /** Returns a function that lifts the rule. */
  add(rule: Rule): () => void {
    this.rules.add(rule);
    return () => void this.rules.delete(rule);
  }

  /** Whether a rule for the whole table denies this. */
  denies(account: Account, denies: Rule['denies'], table: Table, field?: string): boolean {
    return this.select(account, denies, field).some((rule) => !rule.where && covers(rule, table));
  }

  /** A test for hidden rows, or for rows in which a field is hidden; undefined if there are none. */
  hider(account: Account, field?: string): ((row: Row) => boolean) | undefined {
    const rules = this.select(account, field ? 'fields' : 'rows', field);
    if (rules.length === 0) return undefined;
    return (row) => rules.some((rule) => covers(rule, row.table) && (rule.where?.(row) ?? true));
  }

  readable(account: Account, rows: Row[]): Row[] {
    const hidden = this.hider(account);
    return hidden ? rows.filter((row) => !hidden(row)) : rows;
  }

  private select(account: Account, denies: Rule['denies'], field?: string): Rule[] {
    if (account === 'admin') return [];
    return [...this.rules].filter(
      (rule) =>
        rule.denies === denies &&
        (rule.account ?? account) === account &&
        (field === undefined ? !rule.fields : rule.fields?.includes(field)),
    );
  }
}
