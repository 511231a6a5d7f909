'use client';

import { useState } from 'react';
import { DayPicker } from 'react-day-picker';
import { Button } from '@/components/ui/button';

const arrow =
  'grid size-8 place-items-center rounded-md fill-muted hover:bg-subtle aria-disabled:opacity-40';

const classNames = {
  month: 'grid grid-cols-[auto_1fr_auto] items-center gap-x-1 gap-y-2',
  button_previous: arrow,
  button_next: arrow,
  chevron: 'size-4',
  dropdowns: 'flex justify-center gap-1.5',
  dropdown: 'control px-1.5',
  caption_label: 'hidden',
  month_grid: 'col-span-3 w-full table-fixed text-center tabular-nums',
  weekday: 'h-7 text-xs font-medium text-muted',
  day_button: 'size-8 rounded-md hover:bg-subtle',
  today: 'font-semibold text-accent-ink',
  selected: '*:bg-accent! *:text-white',
};

export function Calendar({
  value,
  onChange,
  firstYear,
}: {
  value: Date;
  onChange: (day: Date) => void;
  /** The earliest year with something to show. */
  firstYear: number;
}) {
  const [today] = useState(() => new Date());
  const [month, setMonth] = useState(value);
  const backToToday = () => {
    setMonth(new Date());
    onChange(new Date());
  };
  return (
    <div className="grid gap-1">
      <DayPicker
        mode="single"
        required
        weekStartsOn={1}
        navLayout="around"
        captionLayout="dropdown"
        startMonth={new Date(Math.min(firstYear, today.getFullYear() - 1), 0)}
        endMonth={new Date(today.getFullYear(), 11)}
        month={month}
        onMonthChange={setMonth}
        selected={value}
        onSelect={onChange}
        classNames={classNames}
      />
      <Button size="sm" variant="ghost" onClick={backToToday}>
        Back to today
      </Button>
    </div>
  );
}
