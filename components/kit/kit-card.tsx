'use client';

import { Download, PackagePlus, RefreshCw, SearchCheck, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { remote, useApiQuery } from '@/components/api/hooks';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card, Facts, Section } from '@/components/ui/card';
import { ActionsMenu, MenuItem } from '@/components/ui/menu';
import { Notice } from '@/components/ui/notice';
import { Loaded } from '@/components/ui/states';
import { DriftDialog, UninstallDialog } from './admin-dialogs';
import type { Kit } from './fields';
import { InstallDialog, UpdateSetDialog } from './install-dialogs';

const states: Record<Kit['state'], [label: string, tone: Tone]> = {
  ready: ['Ready', 'good'],
  absent: ['Not installed', 'neutral'],
  denied: ['Role missing', 'warn'],
  off: ['Switched off', 'warn'],
  clone: ['Inert on this clone', 'warn'],
  outdated: ['Other version', 'warn'],
  unknown: ['Unknown', 'warn'],
};

const dialogs = {
  install: InstallDialog,
  updateSet: UpdateSetDialog,
  drift: DriftDialog,
  uninstall: UninstallDialog,
};

function KitFacts({ state, version, neededVersion, listed, served, problem }: Kit) {
  const [label, tone] = states[state];
  const facts: [string, ReactNode][] = [['Status', <Badge tone={tone}>{label}</Badge>]];
  if (version !== undefined) {
    const own = listed.filter((table) => served.includes(table));
    const refused = listed.filter((table) => !served.includes(table));
    const children = served.filter((table) => !listed.includes(table));
    facts.push(
      [
        'Version',
        version === neededVersion ? version : `${version}, where ${neededVersion} is needed`,
      ],
      ['Serves', own.join(', ') || 'No table'],
    );
    if (children.length > 0) facts.push(['With child tables', children.join(', ')]);
    if (refused.length > 0) facts.push(['Unknown or refused', refused.join(', ')]);
  }
  return (
    <Card className="grid grid-cols-1 gap-3 p-4">
      <Facts facts={facts} />
      {problem && state !== 'absent' && (
        <Notice tone="warn" title={problem.cause}>
          {problem.remedy}
        </Notice>
      )}
    </Card>
  );
}

export function KitCard({ name, address }: { name: string; address: string }) {
  const query = useApiQuery('GET /connections/:name/kit', { name }, remote);
  const [open, setOpen] = useState<keyof typeof dialogs>();
  const kit = query.data;
  const OpenDialog = open && dialogs[open];
  const actions = kit && (
    <>
      <Button size="sm" icon={PackagePlus} onClick={() => setOpen('install')}>
        {kit.state === 'absent' || kit.state === 'unknown' ? 'Install kit' : 'Update kit'}
      </Button>
      <ActionsMenu of="the instance kit">
        <MenuItem icon={RefreshCw} onSelect={() => void query.refetch()}>
          Refresh status
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => setOpen('updateSet')}>
          Download update set
        </MenuItem>
        <MenuItem icon={SearchCheck} onSelect={() => setOpen('drift')}>
          Check for drift
        </MenuItem>
        <MenuItem danger icon={Trash2} onSelect={() => setOpen('uninstall')}>
          Uninstall
        </MenuItem>
      </ActionsMenu>
    </>
  );
  return (
    <Section
      title="Instance kit"
      description="Scripts on the instance that let Shareline purge records, and put them back exactly as they were."
      actions={actions}
    >
      <Loaded query={query}>{(found) => <KitFacts {...found} />}</Loaded>
      {kit && OpenDialog && (
        <OpenDialog name={name} address={address} kit={kit} onClose={() => setOpen(undefined)} />
      )}
    </Section>
  );
}
