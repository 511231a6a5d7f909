'use client';

import { Combobox, MultiCombobox } from '@/components/ui/combobox';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import type { ValueType } from '@/engine/data/table';
import type { FieldPath } from '@/engine/query/field-path';
import { readLiteral, writeLiteral } from '@/engine/query/literal';
import { dateTypes, operators, searchTests } from '@/engine/query/operators';
import { splitValue, type TermParts } from '@/engine/query/parse';
import { DateInput, momentForms, periodForms } from './date-inputs';
import { useChoices } from './use-schema';
import { useTypedText } from './use-typed-text';

const width = 'w-auto flex-1 basis-36';
const truths = ['true', 'false'].map((value) => ({ value, label: value }));
const examples: Partial<Record<ValueType, string>> = { time: '08:00:00', duration: 'Seconds' };

const textOf = (written: string) => readLiteral(written) ?? written;
const itemsOf = (value: string) =>
  splitValue({ field: '', operator: 'IN', value }).filter(Boolean).map(textOf);
const listOf = (items: string[]) => items.map((item) => writeLiteral(item, ',')).join(',');

interface InputProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

function TextInput({
  label,
  value,
  onChange,
  separator,
  placeholder,
}: InputProps & { separator?: string; placeholder: string }) {
  const typed = useTypedText(value, onChange, {
    show: textOf,
    read: (text) => writeLiteral(text.trim(), separator),
  });
  return <Input aria-label={label} placeholder={placeholder} className={width} {...typed} />;
}

function ListInput({ label, value, onChange }: InputProps) {
  const typed = useTypedText(value, onChange, {
    show: (list) => list,
    read: (text) =>
      text
        .split(',')
        .map((item) => item.trim())
        .filter(Boolean)
        .map((item) => writeLiteral(item))
        .join(','),
  });
  return (
    <Input aria-label={label} placeholder="Values, with commas" className={width} {...typed} />
  );
}

/** The controls for what follows an operator, suited to the operator and the column. */
export function ValueInput({
  connection,
  path,
  term,
  onChange,
}: {
  connection: string;
  path: FieldPath;
  term: TermParts;
  onChange: (value: string) => void;
}) {
  const { column } = path;
  const { operand } = operators[term.operator];
  const searches = searchTests.includes(term.operator);
  const choices = useChoices(connection, path).data ?? [];
  const options = searches
    ? []
    : choices.map(({ value, label }) => ({ value, label, hint: value }));

  const single = (props: InputProps, separator?: string) => {
    if (dateTypes.includes(column.type))
      return <DateInput {...props} forms={momentForms(column.type)} />;
    const picker = {
      'aria-label': props.label,
      className: width,
      value: textOf(props.value),
      onChange: (text: string) => props.onChange(writeLiteral(text, separator)),
    };
    if (column.type === 'boolean') return <Select {...picker} options={truths} />;
    if (options.length > 0) return <Combobox {...picker} options={options} />;
    const id = column.reference && !searches ? column.reference.column : undefined;
    return (
      <TextInput
        {...props}
        separator={separator}
        placeholder={id ?? examples[column.type] ?? 'Value'}
      />
    );
  };

  const whole = { label: 'Value', value: term.value, onChange };
  if (operand === 'none') return null;
  if (operand === 'period') return <DateInput {...whole} forms={periodForms} />;
  if (operand === 'range') {
    const [from = '', to = ''] = splitValue(term);
    return (
      <>
        {single({ label: 'From', value: from, onChange: (next) => onChange(`${next}@${to}`) }, '@')}
        <span className="text-muted">and</span>
        {single({ label: 'To', value: to, onChange: (next) => onChange(`${from}@${next}`) }, '@')}
      </>
    );
  }
  if (operand !== 'list') return single(whole);
  if (options.length === 0) return <ListInput {...whole} />;
  return (
    <div className="min-w-0 flex-1 basis-36">
      <MultiCombobox
        aria-label="Value"
        options={options}
        value={itemsOf(term.value)}
        onChange={(items) => onChange(listOf(items))}
      />
    </div>
  );
}
