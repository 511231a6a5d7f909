'use client';

import { Combobox } from './combobox';
import type { ValueButtonProps } from './select';

const zones = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((zone) => ({
  value: zone,
  label: zone.replaceAll('_', ' '),
}));

export function localTimeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

export function TimeZonePicker(props: ValueButtonProps<string>) {
  return <Combobox {...props} options={zones} />;
}
