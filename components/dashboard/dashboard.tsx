'use client';

import { keepPreviousData } from '@tanstack/react-query';
import { DateTime } from 'luxon';
import { useState, useSyncExternalStore } from 'react';
import { live, useApiQuery } from '@/components/api/hooks';
import { Card, Section } from '@/components/ui/card';
import { CountsChart } from '@/components/ui/counts-chart';
import { PageHeader } from '@/components/ui/page-header';
import { Select } from '@/components/ui/select';
import { Loaded, Loading } from '@/components/ui/states';
import { localTimeZone } from '@/components/ui/time-zone';
import { type Breakdown, breakdowns } from '@/engine/dashboard/spans';
import { Calendar } from './calendar';
import { RecentArchives } from './recent-archives';
import { DayTiles, PresentTiles } from './tiles';

const series = [
  { key: 'sent', name: 'Sent', colour: 'var(--accent)' },
  { key: 'verified', name: 'Verified', colour: 'var(--good)' },
  { key: 'purged', name: 'Purged', colour: 'var(--muted)' },
  { key: 'failed', name: 'Failed', colour: 'var(--bad)' },
] as const;

/** `covers` is a format for the chosen date. */
const views: Record<Breakdown, { label: string; covers: string }> = {
  hour: { label: 'Hour', covers: "'Each hour of' d MMMM yyyy." },
  day: { label: 'Day', covers: "'Each day of' MMMM yyyy." },
  month: { label: 'Month', covers: "'Each month of' yyyy." },
  lifetime: { label: 'Lifetime', covers: "'Each year since the first run.'" },
};

const preference = 'dashboard.showBy';

function Figures() {
  const [by, setBy] = useState(
    () => breakdowns.find((one) => one === localStorage.getItem(preference)) ?? 'hour',
  );
  const showBy = (chosen: Breakdown) => {
    localStorage.setItem(preference, chosen);
    setBy(chosen);
  };
  const [day, setDay] = useState(() => new Date());
  const date = DateTime.fromJSDate(day).setLocale('en');
  const query = useApiQuery(
    'GET /dashboard',
    { timeZone: localTimeZone(), date: date.toFormat('yyyy-MM-dd'), by },
    { ...live, placeholderData: keepPreviousData },
  );
  return (
    <Loaded query={query}>
      {(figures) => (
        <div aria-busy={query.isPlaceholderData} className="grid grid-cols-1 gap-8">
          <PresentTiles {...figures} />
          <Section
            title="Record breakdown"
            description={date.toFormat(views[by].covers)}
            actions={
              <label className="flex items-center gap-2 whitespace-nowrap text-muted">
                Show by
                <Select
                  className="w-28"
                  options={breakdowns.map((value) => ({ value, label: views[value].label }))}
                  value={by}
                  onChange={showBy}
                />
              </label>
            }
          >
            <div className="grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,1fr)_19rem]">
              <CountsChart
                label="Records"
                series={series}
                bars={figures.breakdown}
                className="h-56 lg:h-72"
              />
              <Card className="grid grid-cols-1 content-between">
                <div className="p-3">
                  <Calendar value={day} onChange={setDay} firstYear={figures.firstYear} />
                </div>
                <DayTiles day={date.toFormat('d MMM yyyy')} chosen={figures.chosen} />
              </Card>
            </div>
          </Section>
          <Section title="Recent archives" description="Up to 50, each with its latest run.">
            <RecentArchives archives={figures.recent} />
          </Section>
        </div>
      )}
    </Loaded>
  );
}

const neverChanges = () => () => {};

export function Dashboard() {
  // The server knows neither the viewer's day nor their preferences.
  const inBrowser = useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
  return (
    <>
      <PageHeader
        title="Dashboard"
        description="What archives have done. A run counts at the time that it ended, in your zone."
      />
      {inBrowser ? <Figures /> : <Loading />}
    </>
  );
}
