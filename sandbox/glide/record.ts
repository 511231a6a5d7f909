import type { Instance } from '@/sandbox/data/instance';
import { asEntered } from '@/sandbox/data/money';
import { fitted, isJournal, type Values } from '@/sandbox/data/schema';
import type { Row, Table } from '@/sandbox/data/table';
import {
  deleteRow,
  insertRow,
  RefusedWrite,
  updateRow,
  type WriteOptions,
} from '@/sandbox/data/writes';
import { type Operator, parseQuery, type Term } from '@/sandbox/query/parse';
import { resolvePath } from '@/sandbox/query/path';
import { select } from '@/sandbox/query/select';
import { GlideElement } from './element';
import { Cancelled, Scriptable } from './realm';

const stampFields = /^sys_(created_(on|by)|updated_(on|by)|mod_count)$/;

/** From `(field, value)` or `(field, operator, value)`. */
function toTerm(path: string, rest: unknown[]): Term {
  const operator = rest.length > 1 ? (rest[0] as Operator) : '=';
  return { path, operator, value: String(rest.at(-1)) };
}

class GlideQueryCondition extends Scriptable {
  constructor(private readonly alternatives: Term[]) {
    super();
  }

  addOrCondition(field: string, ...rest: unknown[]) {
    this.alternatives.push(toTerm(field, rest));
    return this;
  }
}

/** It ignores ACLs, and shows only the fields of the table that it was opened on. */
export class GlideRecord extends Scriptable {
  readonly #table?: Table;
  readonly #query = parseQuery('');
  #window = { first: 0, last: Infinity, counted: false };
  #rows: Row[] = [];
  #count = 0;
  #next = 0;
  #row?: Row;
  #changes: Values = {};
  #workflow = true;
  #autoSysFields = true;
  #lastError: string | null = null;

  constructor(
    private readonly instance: Instance,
    private readonly user: string,
    private readonly tableName: string,
  ) {
    super();
    this.#table = instance.findTable(tableName);
  }

  override member(name: string) {
    return this.getElement(name) ?? undefined;
  }

  override assign(name: string, value: unknown) {
    this.#change(name, value);
  }

  isValid() {
    return this.#table !== undefined;
  }

  isValidField(name: string) {
    return this.#table?.fields.has(name) ?? false;
  }

  getTableName() {
    return this.tableName;
  }

  getRecordClassName() {
    return this.#row?.table.name ?? this.tableName;
  }

  getUniqueValue() {
    return this.getValue('sys_id');
  }

  getLastErrorMessage() {
    return this.#lastError;
  }

  setWorkflow(enabled: boolean) {
    this.#workflow = enabled;
  }

  autoSysFields(enabled: boolean) {
    this.#autoSysFields = enabled;
  }

  /** After `^NQ`, it narrows only the last block. */
  addQuery(field: string, ...rest: unknown[]) {
    const alternatives = [toTerm(field, rest)];
    this.#query.blocks.at(-1)?.push(alternatives);
    return new GlideQueryCondition(alternatives);
  }

  addEncodedQuery(encoded: string) {
    const { blocks, order } = parseQuery(encoded);
    const [first = [], ...others] = blocks;
    this.#query.blocks.at(-1)?.push(...first);
    this.#query.blocks.push(...others);
    this.#query.order.push(...order);
  }

  isValidEncodedQuery(encoded: string) {
    const isKnown = ({ path }: Term) => resolvePath(this.instance, this.#valid(), path);
    const groups = parseQuery(encoded).blocks.flat();
    return encoded !== '' && groups.every((group) => group.length > 0 && group.every(isKnown));
  }

  orderBy(path: string) {
    this.#query.order.push({ path, descending: false });
  }

  setLimit(limit: number) {
    this.chooseWindow(0, limit);
  }

  chooseWindow(first: number, last: number, counted = false) {
    this.#window = { first, last, counted };
  }

  /** These two only spare or cause the database work. */
  setNoCount() {}

  disableSysIdInOptimization() {}

  query() {
    const { first, last, counted } = this.#window;
    const selection = select(this.instance, this.#valid(), this.#query);
    this.#rows = selection.page(first, last - first);
    this.#count = counted ? selection.count() : this.#rows.length;
    this.#next = 0;
  }

  /** The sandbox has one domain. */
  queryNoDomain() {
    this.query();
  }

  get(...args: [id: string] | [field: string, value: string]) {
    this.addQuery(args.length === 1 ? 'sys_id' : args[0], args.at(-1));
    this.query();
    return this.next();
  }

  getRowCount() {
    return this.#count;
  }

  hasNext() {
    return this.#next < this.#rows.length;
  }

  next() {
    if (!this.hasNext()) return false;
    this.#row = this.#rows[this.#next++];
    this.#changes = {};
    return true;
  }

  /** Null for an empty or unknown field, and 1 or 0 for a boolean. */
  getValue(name: string) {
    const type = this.#table?.fields.get(name)?.type;
    const value = type ? this.#read(name) : '';
    if (type === 'boolean') return value === 'true' ? '1' : '0';
    return value || null;
  }

  getElement(name: string) {
    const field = this.#table?.fields.get(name);
    const entered = () => (this.#row ? asEntered(this.#row, name) : '');
    return field ? new GlideElement(field, () => this.#read(name), entered) : null;
  }

  /** Null, an unknown field and a journal field are ignored. The word NULL empties the field. */
  setValue(name: string, value: unknown) {
    const field = this.#table?.fields.get(name);
    if (value !== null && field && !isJournal(field)) this.#change(name, value);
  }

  initialize() {
    this.#row = undefined;
    this.#changes = {};
  }

  setNewGuidValue(id: string) {
    this.#changes.sys_id = id;
  }

  /** Empty fields take their defaults. */
  insert() {
    const filled = Object.entries(this.#takeChanges()).filter(([, value]) => value);
    return this.#write((options) => {
      this.#row = insertRow(this.instance, this.#valid(), Object.fromEntries(filled), options);
      return this.#row.id;
    });
  }

  update() {
    const row = this.#row;
    if (!row) return this.insert();
    return this.#write((options) => {
      if (!row.table.find(row.id)) return null;
      updateRow(this.instance, row, this.#takeChanges(), options);
      return row.id;
    });
  }

  deleteRecord() {
    const row = this.#row;
    if (!row?.table.find(row.id)) return false;
    return this.#write((options) => deleteRow(this.instance, row, options)) !== null;
  }

  #valid(): Table {
    if (!this.#table) throw new Error(`invalid table name: ${this.tableName}`);
    return this.#table;
  }

  #read(name: string): string {
    return this.#changes[name] ?? this.#row?.get(name) ?? '';
  }

  #change(name: string, given: unknown): void {
    const field = this.#table?.fields.get(name);
    if (!field) return;
    const value = given === 'NULL' ? '' : String(given);
    this.#changes[name] =
      field.type === 'boolean' ? String(/^(true|1)$/i.test(value)) : fitted(field, value);
  }

  #takeChanges(): Values {
    const changes = Object.entries(this.#changes);
    this.#changes = {};
    return Object.fromEntries(
      changes.filter(([name]) => !this.#autoSysFields || !stampFields.test(name)),
    );
  }

  /** Null if the instance refuses the write. */
  #write<Result>(write: (options: WriteOptions) => Result): Result | null {
    if (this.instance.scriptWritesLeft-- <= 0) {
      this.instance.scriptWritesLeft = Infinity;
      throw new Cancelled();
    }
    try {
      return write({ user: this.user, stamped: this.#autoSysFields, audited: this.#workflow });
    } catch (error) {
      if (!(error instanceof RefusedWrite)) throw error;
      this.#lastError = error.message;
      return null;
    }
  }
}
