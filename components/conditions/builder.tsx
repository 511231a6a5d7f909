'use client';

import { Plus, X } from 'lucide-react';
import { useRef } from 'react';
import { flushSync } from 'react-dom';
import { Button } from '@/components/ui/button';
import { type Draft, type DraftTerm, mapTerms, newTerm } from './draft';
import { TermRow } from './term-row';
import type { Subject } from './use-schema';

/** A condition as rows: alternatives (`^NQ`) of terms joined by "and" and "or". */
export function Builder({
  subject,
  draft,
  onChange,
}: {
  subject: Subject;
  draft: Draft;
  onChange: (draft: Draft) => void;
}) {
  const root = useRef<HTMLDivElement>(null);
  /** The focus follows a change, so that the keyboard never has to find its way back. */
  const change = (next: Draft, focus: string) => {
    flushSync(() => onChange(next));
    root.current?.querySelector<HTMLElement>(focus)?.focus();
  };
  const add = (place: (term: DraftTerm) => Draft) => {
    const term = newTerm();
    change(place(term), `[data-term="${term.id}"] button`);
  };
  const replace = (old: DraftTerm, ...terms: DraftTerm[]) =>
    mapTerms(draft, (term) => (term === old ? terms : [term]));
  const terms = draft.flat(2);

  const row = (term: DraftTerm, joiner: string) => (
    <div
      key={term.id}
      role="group"
      aria-label={`Term ${terms.indexOf(term) + 1}`}
      className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-1.5 sm:grid-cols-[2.75rem_minmax(0,1fr)_auto]"
    >
      <span className="text-xs leading-8 font-medium text-muted max-sm:col-span-2 max-sm:leading-6 sm:text-right">
        {joiner}
      </span>
      <div
        data-term={term.id}
        className="flex flex-wrap items-start gap-1.5 [&>span]:leading-8 [&>svg]:mt-2.5"
      >
        <TermRow
          subject={subject}
          term={term}
          onChange={(parts) => onChange(replace(term, { ...term, ...parts }))}
        />
      </div>
      <div className="flex">
        <Button
          variant="ghost"
          size="icon"
          aria-label="Or another term"
          title="Or another term"
          onClick={() => add((next) => replace(term, term, next))}
        >
          or
        </Button>
        <Button
          variant="ghost"
          size="icon"
          icon={X}
          aria-label="Remove term"
          title="Remove term"
          onClick={() => change(replace(term), '[data-add]')}
        />
      </div>
    </div>
  );

  return (
    <div ref={root} className="grid grid-cols-1 gap-2">
      {draft.map((block, index) => (
        <div key={index} className="grid grid-cols-1 gap-1.5 rounded-lg border bg-canvas p-2">
          {block.map((clause, clauseIndex) => (
            <div
              key={clause[0]?.id}
              className={`grid grid-cols-1 gap-1.5 rounded-md ${clause.length > 1 ? 'bg-subtle py-1.5' : ''}`}
            >
              {clause.map((term, termIndex) =>
                row(
                  term,
                  termIndex > 0 ? 'or' : clauseIndex > 0 ? 'and' : index > 0 ? 'Or else' : 'Where',
                ),
              )}
            </div>
          ))}
          <Button
            variant="ghost"
            size="sm"
            icon={Plus}
            className="justify-self-start sm:ml-10"
            onClick={() => add((term) => draft.with(index, [...block, [term]]))}
          >
            And
          </Button>
        </div>
      ))}
      <Button
        data-add
        size="sm"
        icon={Plus}
        className="justify-self-start"
        onClick={() => add((term) => [...draft, [[term]]])}
      >
        {draft.length > 0 ? 'Add an alternative' : 'Add a condition'}
      </Button>
    </div>
  );
}
