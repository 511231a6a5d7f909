'use client';

import { useState } from 'react';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import type { ValueType } from '@/engine/data/table';

type BoxKind = 'number' | 'date' | 'date and time';

/** One way to write a date: fixed text, or text around what is typed into a box. */
interface DateForm {
  label: string;
  /** With `#` where the box's text goes. */
  template: string;
  box?: BoxKind;
}

const helper = (call: string) => `javascript:gs.${call}`;
const inWords = (name: string) =>
  name.replace(/(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Z])/g, ' ').toLowerCase();
const periods = [
  'Today',
  'Yesterday',
  'ThisWeek',
  'LastWeek',
  'ThisMonth',
  'LastMonth',
  'ThisQuarter',
  'LastQuarter',
  'ThisYear',
  'LastYear',
];
const spans = ['Last7Days', 'Last30Days', 'Last90Days', 'Last12Months'];

const day: DateForm = { label: 'a date', template: '#', box: 'date' };
const relativeForms: DateForm[] = [
  ...['days', 'hours', 'minutes', 'months', 'years'].map((unit): DateForm => ({
    label: `${unit} ago`,
    template: helper(`${unit}Ago(#)`),
    box: 'number',
  })),
  ...periods.map((name) => ({
    label: `the start of ${inWords(name)}`,
    template: helper(`beginningOf${name}()`),
  })),
  { label: 'the end of today', template: helper('endOfToday()') },
];

const exactForms: Partial<Record<ValueType, DateForm[]>> = {
  date: [day],
  datetime: [{ label: 'a date and time', template: '#', box: 'date and time' }],
  instant: [
    { label: 'a local time', template: helper("dateGenerate('#')"), box: 'date and time' },
    { label: 'a time in UTC', template: '#', box: 'date and time' },
  ],
};

export const momentForms = (type: ValueType) => [...(exactForms[type] ?? []), ...relativeForms];

export const periodForms: DateForm[] = [
  day,
  ...[...periods, ...spans].map((name) => ({
    label: inWords(name),
    template: `${inWords(name).replace(/./, (first) => first.toUpperCase())}@${helper(`beginningOf${name}()`)}@${helper(`endOf${name}()`)}`,
  })),
];

const boxPatterns = {
  number: /^-?\d+$/,
  date: /^\d{4,}-\d\d-\d\d$/,
  'date and time': /^\d{4,}-\d\d-\d\dT\d\d:\d\d(:\d\d)?$/,
};

/** What the form's box holds for `value`, or nothing if the value has another form. */
function readBox({ template, box }: DateForm, value: string): string | undefined {
  if (!box) return value === template ? '' : undefined;
  const [before = '', after = ''] = template.split('#');
  if (!value.startsWith(before) || !value.endsWith(after)) return undefined;
  const text = value.slice(before.length, value.length - after.length).replace(/ |','/, 'T');
  return boxPatterns[box].test(text) ? text : undefined;
}

function writeBox({ template, box }: DateForm, text: string): string {
  if (!box) return template;
  if (!text) return '';
  const withSeconds = text.replace(/T\d\d:\d\d$/, '$&:00');
  return template.replace('#', withSeconds.replace('T', template === '#' ? ' ' : "','"));
}

/** A date alone is enough: its time starts at midnight. */
function Box({
  label,
  kind,
  text,
  onChange,
}: {
  label: string;
  kind: BoxKind;
  text: string;
  onChange: (text: string) => void;
}) {
  const midnight = '00:00:00';
  const [first = '', time = midnight] = text.split('T');
  const hasTime = kind === 'date and time';
  return (
    <>
      <Input
        aria-label={label}
        type={kind === 'number' ? 'number' : 'date'}
        max={kind === 'number' ? undefined : '9999-12-31'}
        className={kind === 'number' ? 'w-20' : 'w-auto flex-1 basis-32'}
        value={first}
        onChange={({ target: { value } }) =>
          onChange(value && hasTime ? `${value}T${time}` : value)
        }
      />
      {hasTime && first && (
        <Input
          aria-label={`${label} time`}
          type="time"
          step={1}
          className="w-auto flex-1 basis-32"
          value={time}
          onChange={({ target }) => onChange(`${first}T${target.value || midnight}`)}
        />
      )}
    </>
  );
}

export function DateInput({
  label,
  forms,
  value,
  onChange,
}: {
  label: string;
  forms: DateForm[];
  value: string;
  onChange: (value: string) => void;
}) {
  // An empty box does not say which form it belongs to.
  const [chosen, setChosen] = useState(forms[0]);
  const asWritten: DateForm = { label: value.replace(/@.*|^javascript:/, ''), template: value };
  const form = value
    ? (forms.find((candidate) => readBox(candidate, value) !== undefined) ?? asWritten)
    : chosen;
  const offered = form === asWritten ? [asWritten, ...forms] : forms;

  const write = (next: DateForm, text: string) => {
    setChosen(next);
    onChange(writeBox(next, text));
  };
  const text = (form && readBox(form, value)) ?? '';
  const choose = (template: string) => {
    const next = offered.find((candidate) => candidate.template === template);
    if (next) write(next, next.box === form?.box ? text : next.box === 'number' ? '7' : '');
  };
  const box = form?.box && (
    <Box label={label} kind={form.box} text={text} onChange={(next) => write(form, next)} />
  );
  return (
    <>
      {form?.box === 'number' && box}
      <Select
        aria-label={`${label} kind`}
        className="w-auto flex-1 basis-32"
        options={offered.map((option) => ({ value: option.template, label: option.label }))}
        value={form?.template}
        onChange={choose}
      />
      {form?.box !== 'number' && box}
    </>
  );
}
