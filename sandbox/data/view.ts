import { publish } from './dictionary';
import { type Instance, stableId } from './instance';
import { toField } from './schema';
import { type Row, Table } from './table';

export interface ViewSpec {
  name: string;
  /** Each table after the first is joined where its `field` equals a field of the first. */
  tables: { table: string; prefix: string; on?: { field: string; equals: string } }[];
}

/** A database view: a read-only join with prefixed columns and no dictionary rows. */
export class View {
  private built?: { table: Table; version: number };

  constructor(
    private readonly instance: Instance,
    private readonly spec: ViewSpec,
  ) {}

  current(): Table {
    const version = this.spec.tables.reduce(
      (sum, { table }) => sum + this.instance.table(table).version,
      0,
    );
    if (this.built?.version !== version) this.built = { table: this.build(), version };
    return this.built.table;
  }

  private build(): Table {
    const view = new Table({ name: this.spec.name, fields: {} });
    view.addField(toField('sys_id', 'GUID'));
    let joined: Row[][] = [[]];
    for (const { table: name, prefix, on } of this.spec.tables) {
      const table = this.instance.table(name);
      for (const field of table.fields.values()) {
        view.addField({ ...field, name: `${prefix}_${field.name}` });
      }
      joined = joined.flatMap((rows) => {
        const matches = on ? table.lookUp(on.field, rows[0]?.get(on.equals) ?? '') : table.rows;
        return matches.map((row) => [...rows, row]);
      });
    }
    for (const rows of joined) {
      const columns = rows.flatMap((row, at) =>
        Object.entries(row.values()).map(([name, value]): [string, string] => [
          `${this.spec.tables[at]?.prefix}_${name}`,
          value,
        ]),
      );
      const id = `__ENC__${rows.map((row) => btoa(row.id)).join('-')}`;
      view.add({ ...Object.fromEntries(columns), sys_id: id });
    }
    return view;
  }
}

export function defineView(instance: Instance, spec: ViewSpec): void {
  const { name, tables } = spec;
  instance.views.set(name, new View(instance, spec));
  publish(instance, 'sys_db_view', [name], { name, label: name });
  tables.forEach(({ table, prefix, on }, at) =>
    publish(instance, 'sys_db_view_table', [name, prefix], {
      view: stableId('sys_db_view', name),
      table,
      variable_prefix: prefix,
      order: String(100 * (at + 1)),
      where_clause: on ? `${prefix}_${on.field}=${tables[0]?.prefix}_${on.equals}` : '',
    }),
  );
}
