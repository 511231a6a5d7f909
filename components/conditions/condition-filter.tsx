'use client';

import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { ConditionEditor } from './condition-editor';
import type { Subject } from './use-schema';

/** Nothing is read until the user asks, since a half-typed condition can be a slow one. */
export function ConditionFilter({
  connection,
  table,
  condition,
  timeZone,
  onApply,
}: Subject & { condition: string; timeZone: string; onApply: (condition: string) => void }) {
  const [draft, setDraft] = useState(condition);
  return (
    <div role="group" aria-label="Condition" className="grid grid-cols-1 gap-1.5">
      <p className="font-medium">Condition</p>
      <ConditionEditor
        connection={connection}
        table={table}
        timeZone={timeZone}
        value={draft}
        onChange={setDraft}
      />
      <div className="flex justify-end gap-2">
        {condition && <Button onClick={() => onApply('')}>Clear</Button>}
        <Button variant="primary" onClick={() => onApply(draft)}>
          Apply condition
        </Button>
      </div>
    </div>
  );
}
