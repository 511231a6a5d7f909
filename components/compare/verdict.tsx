'use client';

import { Wrench } from 'lucide-react';
import { useState } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { Button, ButtonLink } from '@/components/ui/button';
import { Confirm } from '@/components/ui/dialog';
import { plural } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { type Comparison, wordsFor } from './words';

export interface ComparisonProps {
  comparison: Comparison;
  /** Whether a compare that starts from here opens on a page of its own. */
  follow?: boolean;
}

function useStart({ follow }: ComparisonProps, inlineError = false) {
  return useApiMutation('POST /shares/:name/comparisons', {
    goTo: follow ? ({ run }) => paths.comparison(run.id) : undefined,
    inlineError,
  });
}

function RepairButton(props: ComparisonProps) {
  const { run, quick } = props.comparison;
  const start = useStart(props);
  if (!useCan('operator')) return null;
  return (
    <Button
      variant="primary"
      icon={Wrench}
      busy={start.isPending}
      onClick={() => start.mutate({ name: run.share, quick, repair: true })}
    >
      Repair
    </Button>
  );
}

function Approval({ rows, reason, ...props }: ComparisonProps & { rows: number; reason: string }) {
  const { run, quick } = props.comparison;
  const [asking, setAsking] = useState(false);
  const start = useStart(props, true);
  const approved = { name: run.share, quick, repair: true, approvedDeletes: rows };
  return (
    <Notice
      tone="warn"
      title={`Deleting ${plural(rows, 'row')} needs an admin’s approval`}
      action={useCan('admin') && <Button onClick={() => setAsking(true)}>Approve deletes</Button>}
    >
      {reason}
      {asking && (
        <Confirm
          title={`Delete ${plural(rows, 'row')} from ${run.target}?`}
          description="Each is checked against the source again first. If there are more by then, none is deleted. This cannot be undone."
          action="Repair and delete"
          onConfirm={() => start.mutateAsync(approved)}
          onClose={() => setAsking(false)}
        />
      )}
    </Notice>
  );
}

function Headline(props: ComparisonProps) {
  const { run, agrees, repair, quick, identical, missing, different, extra, repaired, deleted } =
    props.comparison;
  const words = wordsFor(run.shareKind);
  const differences = missing + different + extra;
  const pair = `${words.sides[0]} and ${words.sides[1].toLowerCase()}`;
  const done =
    repair &&
    `The repair wrote ${plural(repaired, 'record')} and deleted ${plural(deleted, 'row')}.`;

  if (run.status !== 'completed') {
    return (
      <Notice
        tone={run.status === 'failed' ? 'bad' : 'warn'}
        title={run.status === 'cancelled' ? 'It was cancelled' : 'It did not complete'}
        action={
          <>
            <ButtonLink href={paths.run(run.id)}>Open the run</ButtonLink>
            {words.repair && differences > 0 && !repair && <RepairButton {...props} />}
          </>
        }
      >
        {run.error} {done}
      </Notice>
    );
  }
  if (identical + differences === 0) return <Notice title="No record matches" />;
  if (agrees) {
    return (
      <Notice tone="good" title={`${pair} agree${repair ? ' now' : ''}`}>
        {done} {quick && 'Only keys and versions were compared.'}
      </Notice>
    );
  }
  if (!words.repair) return null;
  return (
    <Notice
      tone="warn"
      title={repair ? `${pair} still differ` : `${pair} differ in ${plural(differences, 'record')}`}
      action={!repair && <RepairButton {...props} />}
    >
      {done || words.repair} {props.comparison.repairError}
    </Notice>
  );
}

/** What a finished compare comes to, and what can be done about it. */
export function Verdict(props: ComparisonProps) {
  const { awaitingApproval, doubts } = props.comparison;
  return (
    <>
      <Headline {...props} />
      {awaitingApproval && <Approval {...props} {...awaitingApproval} />}
      {doubts.length > 0 && (
        <Notice tone="warn" title="A repair leaves these extra rows">
          {doubts.join(' ')}
        </Notice>
      )}
    </>
  );
}
