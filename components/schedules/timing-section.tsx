'use client';

import { useWatch } from 'react-hook-form';
import { ApiError } from '@/api/client';
import { withoutBlanks } from '@/components/api/form';
import { useApiQuery } from '@/components/api/hooks';
import { useSettled } from '@/components/conditions/use-settled';
import { Card } from '@/components/ui/card';
import { MultiCombobox } from '@/components/ui/combobox';
import { Field, FormField, FormSection } from '@/components/ui/field';
import { NumberInput } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { TextField } from '@/components/ui/text-field';
import { TimeZonePicker } from '@/components/ui/time-zone';
import { timingSchema, weekdays, type When } from '@/engine/config/schedule';
import { NextTimes } from './next-times';
import { capitalized } from './schedule-words';
import { useScheduleForm } from './use-schedule-form';

const at = '02:00';

export const startingPoints: { [Repeat in When['repeat']]: Extract<When, { repeat: Repeat }> } = {
  daily: { repeat: 'daily', at },
  weekly: { repeat: 'weekly', days: ['sunday'], at },
  monthly: { repeat: 'monthly', day: 1, at },
  periodic: { repeat: 'periodic', every: '6h', starting: '' },
  once: { repeat: 'once', on: '' },
  'on-demand': { repeat: 'on-demand' },
  cron: { repeat: 'cron', expression: '0 2 * * 1-5' },
};

const repeats = Object.values(startingPoints).map(({ repeat }) => ({
  value: repeat,
  label: capitalized(repeat.replace('-', ' ')),
}));

const dayOptions = weekdays.map((value) => ({ value, label: capitalized(value) }));

function WhenFields({ repeat }: Pick<When, 'repeat'>) {
  const { control } = useScheduleForm();
  const time = <TextField control={control} name="when.at" label="At" type="time" />;
  switch (repeat) {
    case 'daily':
      return time;
    case 'weekly':
      return (
        <>
          <FormField control={control} name="when.days" label="Days">
            {(field) => <MultiCombobox {...field} options={dayOptions} />}
          </FormField>
          {time}
        </>
      );
    case 'monthly':
      return (
        <>
          <FormField
            control={control}
            name="when.day"
            label="Day of the month"
            hint="A shorter month uses its last day."
          >
            {(field) => <NumberInput {...field} min={1} max={31} />}
          </FormField>
          {time}
        </>
      );
    case 'periodic':
      return (
        <>
          <TextField
            control={control}
            name="when.every"
            label="Every"
            hint="Such as 15m, 6h or 2d."
          />
          <TextField
            control={control}
            name="when.starting"
            label="Starting"
            type="datetime-local"
            optional
          />
        </>
      );
    case 'once':
      return <TextField control={control} name="when.on" label="On" type="datetime-local" />;
    case 'on-demand':
      return null;
    case 'cron':
      return (
        <TextField
          control={control}
          name="when.expression"
          label="Expression"
          hint="Minute, hour, day, month and weekday."
        />
      );
  }
}

function Preview() {
  const [when, timeZone] = useWatch({
    control: useScheduleForm().control,
    name: ['when', 'timeZone'],
  });
  const typed = useSettled(JSON.stringify(withoutBlanks({ when, timeZone })));
  const timing = timingSchema.safeParse(JSON.parse(typed)).data;
  const { data, error } = useApiQuery('POST /schedules/preview', timing ?? null);
  const fault = error instanceof ApiError ? error.problems[0]?.message : undefined;
  return (
    <Card className="min-h-44 p-4">
      <h3 className="mb-2 font-medium">Next times</h3>
      {timing && data && <NextTimes times={data.times} timeZone={timing.timeZone} />}
      {!timing && <p className="text-muted">Fill in the timetable to see them.</p>}
      {error && <p className="text-bad">{fault ?? error.message}</p>}
    </Card>
  );
}

export function TimingSection() {
  const { control, getValues, reset } = useScheduleForm();
  const repeat = useWatch({ control, name: 'when.repeat' });
  return (
    <FormSection
      title="When"
      description="A time that is missed while Shareline is down runs once when it is back. A change of the clocks neither skips nor doubles a run."
    >
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <Field label="Repeat">
          <Select
            value={repeat}
            options={repeats}
            // Unlike `setValue`, this also forgets the fields of the kind before.
            onChange={(next) => reset({ ...getValues(), when: startingPoints[next] })}
          />
        </Field>
        {repeat !== 'on-demand' && (
          <FormField control={control} name="timeZone" label="Time zone">
            {(field) => <TimeZonePicker {...field} />}
          </FormField>
        )}
        <WhenFields key={repeat} repeat={repeat} />
      </div>
      {repeat !== 'on-demand' && <Preview />}
    </FormSection>
  );
}
