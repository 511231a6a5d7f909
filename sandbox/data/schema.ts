/** Raw values by field name, as the Table API spells them. Empty is the empty string. */
export type Values = Record<string, string>;

export interface FieldSpec {
  /** The dictionary's `internal_type`. */
  type: string;
  label?: string;
  maxLength?: number;
  reference?: string;
  /** The column of the referenced table that the value holds, if not `sys_id`. */
  referenceKey?: string;
  /** What deleting the referenced record does to this row. A reference is cleared by default. */
  cascade?: 'delete' | 'restrict' | 'none';
  /** For a `document_id`: the field that names its table. */
  dependent?: string;
  /** Labels by value. */
  choices?: Values;
  default?: string;
  /** Whether this field stands for the record wherever it is referenced. */
  display?: boolean;
}

/** A bare string is the type. */
export type FieldSpecs = Record<string, string | FieldSpec>;

export interface TableSpec {
  name: string;
  label?: string;
  extends?: string;
  /** Whether a base table has `sys_class_name`. Any table may be extended by `defineTable`. */
  extendable?: boolean;
  /** Which system columns a base table has. */
  stamps?: 'all' | 'created' | 'none';
  /** Whether updates are written to `sys_audit`. Inherited. */
  audited?: boolean;
  /** New records are numbered from this, as in INC0010001. */
  numberPrefix?: string;
  fields: FieldSpecs;
}

export interface Field extends FieldSpec {
  name: string;
  label: string;
  maxLength: number;
}

const scalarTypes: Values = {
  GUID: 'GUID',
  reference: 'GUID',
  domain_id: 'GUID',
  document_id: 'GUID',
  boolean: 'boolean',
  integer: 'integer',
  longint: 'longint',
  decimal: 'decimal',
  percent_complete: 'decimal',
  currency: 'decimal',
  price: 'decimal',
  float: 'float',
  glide_date: 'date',
  glide_date_time: 'datetime',
  due_date: 'datetime',
  glide_duration: 'datetime',
  timer: 'datetime',
  glide_time: 'time',
};

/** How the database stores a type: `sys_glide_object.scalar_type`. */
export const scalarType = (type: string) => scalarTypes[type] ?? 'string';

export const isNumeric = ({ type }: Field) =>
  ['integer', 'longint', 'decimal', 'float'].includes(scalarType(type));

export const isMoney = ({ type }: Field) => type === 'currency' || type === 'price';

export const isInstant = ({ type }: Field) => type === 'glide_date_time' || type === 'due_date';

export const isJournal = ({ type }: Field) => type.startsWith('journal');

export const isReference = ({ type }: Field) =>
  type === 'reference' || type === 'domain_id' || type === 'document_id';

/** What the API shows for a column that holds nothing. */
export function unsetValue(field: Field): string {
  if (field.type === 'boolean') return 'false';
  return field.type === 'currency' ? '0' : '';
}

/** From 256 characters on, a column is MEDIUMTEXT and its length is only advice. */
export function fitted(field: Field, value: string): string {
  const isVarchar = !isJournal(field) && field.maxLength < 256;
  return isVarchar ? [...value].slice(0, field.maxLength).join('') : value;
}

export function labelFor(name: string): string {
  const words = name.replace(/^(u|sys)_/, '').replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function toField(name: string, given: string | FieldSpec): Field {
  const spec = typeof given === 'string' ? { type: given } : given;
  const maxLength = scalarType(spec.type) === 'GUID' ? 32 : 40;
  return { name, label: labelFor(name), maxLength, ...spec };
}

export function systemFields({ stamps = 'all', extendable }: TableSpec): FieldSpecs {
  return {
    sys_id: { type: 'GUID', label: 'Sys ID' },
    ...(extendable && {
      sys_class_name: { type: 'sys_class_name', label: 'Class', maxLength: 80 },
    }),
    ...(stamps !== 'none' && {
      sys_created_on: { type: 'glide_date_time', label: 'Created' },
      sys_created_by: 'string',
    }),
    ...(stamps === 'all' && {
      sys_updated_on: { type: 'glide_date_time', label: 'Updated' },
      sys_updated_by: 'string',
      sys_mod_count: { type: 'integer', label: 'Updates' },
      sys_tags: 'related_tags',
    }),
  };
}

/** The one scripted default that the sandbox runs. */
export const currentUser = 'javascript:gs.getUserID()';

export const text = (maxLength: number): FieldSpec => ({ type: 'string', maxLength });

export const reference = (table: string): FieldSpec => ({ type: 'reference', reference: table });
