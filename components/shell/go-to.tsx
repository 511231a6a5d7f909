'use client';

import { Command } from 'cmdk';
import { Plug, Search, Share2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useEffect, useState } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { Dialog } from '@/components/ui/dialog';
import { useDestinations } from './navigation';
import { paths } from './paths';

function Places({ onGone }: { onGone: () => void }) {
  const router = useRouter();
  const shares = useApiQuery('GET /shares', {}).data ?? [];
  const connections = useApiQuery('GET /connections', {}).data ?? [];
  const places = [
    ...useDestinations().map((page) => ({ ...page, kind: 'Page' })),
    ...shares.map(({ name }) => ({
      href: paths.share(name),
      label: name,
      icon: Share2,
      kind: 'Share',
    })),
    ...connections.map(({ name }) => ({
      href: paths.connection(name),
      label: name,
      icon: Plug,
      kind: 'Connection',
    })),
  ];
  return (
    <Command label="Search pages, shares and connections" vimBindings={false}>
      <Command.Input placeholder="A page, share or connection" className="control" />
      <Command.List label="Places" className="-mx-1 mt-2 max-h-72 overflow-y-auto">
        {places.map(({ href, label, icon: Icon, kind }) => (
          <Command.Item
            key={href}
            value={`${label} ${kind}`}
            onSelect={() => {
              router.push(href);
              onGone();
            }}
            className="menu-item"
          >
            <Icon className="text-muted" />
            <span className="truncate">{label}</span>
            <span className="ml-auto text-xs text-muted">{kind}</span>
          </Command.Item>
        ))}
      </Command.List>
      <Command.Empty className="py-2 text-muted">Nothing matches.</Command.Empty>
    </Command>
  );
}

/** Jumps to any page, share or connection by name, on Ctrl-K or ⌘K. */
export function GoTo() {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen(true);
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  return (
    <>
      <button
        type="button"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
        className="flex h-8 items-center gap-2.5 rounded-md px-2 text-muted hover:text-ink md:mb-1 md:border md:bg-surface"
      >
        <Search className="size-3.5" />
        <span className="max-md:sr-only">Go to…</span>
        <kbd aria-hidden className="ml-auto font-sans text-xs max-md:hidden">
          Ctrl K
        </kbd>
      </button>
      {open && (
        <Dialog title="Go to" onClose={() => setOpen(false)}>
          <Places onGone={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}
