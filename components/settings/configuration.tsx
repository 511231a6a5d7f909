'use client';

import { Download } from 'lucide-react';
import { useState } from 'react';
import { useApiMutation, useApiSnapshot, useChange } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { CodeEditor } from '@/components/ui/code-editor';
import { saveFile } from '@/components/ui/save-file';
import { Loaded } from '@/components/ui/states';
import { ApplyFailure, ApplyOutcome } from './apply-outcome';
import { applyYaml } from './apply-yaml';

function download({ yaml }: { yaml: string }) {
  saveFile('shareline.yaml', 'application/yaml', yaml);
}

function Editor({ exported }: { exported: string }) {
  const [text, setText] = useState(exported);
  const apply = useChange(applyYaml, { inlineError: true });
  const busyWith = apply.isPending ? apply.variables.dryRun : undefined;
  const run = (dryRun: boolean) => !apply.isPending && apply.mutate({ text, dryRun });
  return (
    <div className="grid grid-cols-1 gap-3">
      <CodeEditor
        label="Configuration as YAML"
        language="yaml"
        minHeight="14rem"
        maxHeight="50dvh"
        value={text}
        onChange={setText}
      />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="grow basis-72 text-xs text-muted">
          Applying creates and updates, all or nothing, and never deletes. A secret left as{' '}
          <code>{'${NAME:-}'}</code> keeps its stored value.
        </p>
        <Button busy={busyWith === true} onClick={() => run(true)}>
          Dry run
        </Button>
        <Button variant="primary" busy={busyWith === false} onClick={() => run(false)}>
          Apply
        </Button>
      </div>
      {apply.error && <ApplyFailure error={apply.error} />}
      {apply.data && apply.variables.text === text && <ApplyOutcome {...apply.data} />}
    </div>
  );
}

export function Configuration() {
  const exported = useApiSnapshot('GET /config/export', {});
  const exportFile = useApiMutation('GET /config/export', { onSuccess: download });
  return (
    <Section
      title="Configuration as YAML"
      description="Every connection, queue and share, without secrets."
      actions={
        <Button icon={Download} busy={exportFile.isPending} onClick={() => exportFile.mutate({})}>
          Export
        </Button>
      }
    >
      <Loaded query={exported}>{({ yaml }) => <Editor exported={yaml} />}</Loaded>
    </Section>
  );
}
