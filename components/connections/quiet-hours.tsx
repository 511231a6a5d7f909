'use client';

import { useController } from 'react-hook-form';
import { Field, firstMessage } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { localTimeZone, TimeZonePicker } from '@/components/ui/time-zone';
import { Switch } from '@/components/ui/toggles';
import type { ConnectionControl } from './kinds';

export function QuietHours({ control }: { control: ConnectionControl }) {
  const { field, fieldState } = useController({ control, name: 'quietHours' });
  const hours = field.value;
  const change = (part: Partial<typeof hours>) => field.onChange({ ...hours, ...part });
  const workingDay = { from: '08:00', to: '18:00', timeZone: localTimeZone() };
  return (
    <>
      <Field
        inline
        label="Quiet hours"
        hint="Runs wait during these hours each day, then carry on."
        error={firstMessage(fieldState.error)}
      >
        <Switch value={Boolean(hours)} onChange={(on) => field.onChange(on ? workingDay : null)} />
      </Field>
      {hours && (
        <div className="grid grid-cols-2 gap-4 sm:grid-cols-4">
          {(['from', 'to'] as const).map((end) => (
            <Field key={end} label={end === 'from' ? 'From' : 'Until'}>
              <Input
                type="time"
                value={hours[end]}
                onChange={({ target }) => change({ [end]: target.value })}
              />
            </Field>
          ))}
          <Field label="Time zone" className="col-span-2">
            <TimeZonePicker value={hours.timeZone} onChange={(timeZone) => change({ timeZone })} />
          </Field>
        </div>
      )}
    </>
  );
}
