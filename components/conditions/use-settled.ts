'use client';

import { useEffect, useState } from 'react';

/** A text once it has stopped changing, so that half-typed input is neither judged nor sent. */
export function useSettled(text: string, milliseconds = 400): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), milliseconds);
    return () => clearTimeout(timer);
  }, [text, milliseconds]);
  return settled;
}
