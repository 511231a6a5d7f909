'use client';

import { Command } from 'cmdk';
import { type LucideIcon, Plug, Search, Share2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useEffect, useState } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { Dialog } from '@/components/ui/dialog';
import { searchOptions } from '@/components/ui/search-options';
import { useDestinations } from './navigation';
import { paths } from './paths';

function usePlaces() {
  const pages = useDestinations();
  const shares = useApiQuery('GET /shares', {});
  const connections = useApiQuery('GET /connections', {});
  // All at once, or the highlight would stay on the best match of whichever came first.
  if (shares.isPending || connections.isPending) return undefined;
  const named = (
    items: { name: string }[] = [],
    href: (name: string) => string,
    hint: string,
    icon: LucideIcon,
  ) => items.map(({ name }) => ({ value: href(name), label: name, hint, icon }));
  return [
    ...pages.map(({ href, label, icon }) => ({ value: href, label, hint: 'Page', icon })),
    ...named(shares.data, paths.share, 'Share', Share2),
    ...named(connections.data, paths.connection, 'Connection', Plug),
  ];
}

function Places({ onGone }: { onGone: () => void }) {
  const router = useRouter();
  const [search, setSearch] = useState('');
  const places = usePlaces();
  return (
    <Command label="Search pages, shares and connections" shouldFilter={false} vimBindings={false}>
      <Command.Input
        value={search}
        onValueChange={setSearch}
        placeholder="A page, share or connection"
        className="control"
      />
      <Command.List label="Places" className="-mx-1 mt-2 max-h-72 overflow-y-auto">
        {searchOptions(places ?? [], search).map(({ value, label, icon: Icon, hint }) => (
          <Command.Item
            key={value}
            value={value}
            onSelect={() => {
              router.push(value);
              onGone();
            }}
            className="menu-item"
          >
            <Icon className="text-muted" />
            <span className="truncate">{label}</span>
            <span className="ml-auto text-xs text-muted">{hint}</span>
          </Command.Item>
        ))}
      </Command.List>
      <Command.Empty className="py-2 text-muted">
        {places ? 'Nothing matches.' : 'Loading…'}
      </Command.Empty>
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
