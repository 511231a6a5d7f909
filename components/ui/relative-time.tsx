'use client';

import { useEffect, useState } from 'react';
import { formatMoment, formatRelative, type Moment } from './format';

function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 15_000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

export function RelativeTime({ at }: { at: Moment | null | undefined }) {
  const now = useNow();
  if (!at) return <span className="text-muted">Never</span>;
  return (
    <time
      dateTime={new Date(at).toISOString()}
      title={formatMoment(at)}
      className="whitespace-nowrap"
    >
      {formatRelative(at, now)}
    </time>
  );
}
