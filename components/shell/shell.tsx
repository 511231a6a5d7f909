'use client';

import { Menu } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import type { Actor } from '@/engine/access/actor';
import { AccountMenu } from './account-menu';
import { GoTo } from './go-to';
import { Logo } from './logo';
import { Navigation } from './navigation';
import { ActorContext } from './session';

export function Shell({ actor, children }: { actor: Actor; children: ReactNode }) {
  const [menuOpen, setMenuOpen] = useState(false);
  const closeMenu = () => setMenuOpen(false);
  return (
    <ActorContext value={actor}>
      <div className="bg-canvas md:flex">
        <header className="sticky top-0 z-20 flex shrink-0 gap-2 bg-canvas p-2 max-md:items-center max-md:border-b md:h-dvh md:w-56 md:flex-col md:overflow-y-auto md:p-3">
          <a href="#content" className="link px-2 not-focus:sr-only">
            Skip to content
          </a>
          <Button
            variant="ghost"
            size="icon"
            icon={Menu}
            aria-label="Menu"
            className="md:hidden"
            onClick={() => setMenuOpen(true)}
          />
          <div className="max-md:grow md:px-1.5 md:py-2">
            <Logo />
          </div>
          <GoTo />
          <div className="grow max-md:hidden">
            <Navigation />
          </div>
          <AccountMenu />
        </header>
        {menuOpen && (
          <Dialog title="Menu" placement="left" onClose={closeMenu}>
            <Navigation onNavigate={closeMenu} />
          </Dialog>
        )}
        <main
          id="content"
          tabIndex={-1}
          className="min-w-0 grow bg-surface outline-none md:border-l"
        >
          <div className="mx-auto max-w-7xl px-4 py-6 md:px-8 md:py-8">{children}</div>
        </main>
      </div>
    </ActorContext>
  );
}
