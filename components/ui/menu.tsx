'use client';

import { Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { Button } from './button';
import { cn } from './cn';

export function Menu({
  trigger,
  align = 'end',
  children,
}: {
  trigger: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="floating min-w-48 p-1 outline-none"
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** The "…" menu of the thing named `of`. */
export function ActionsMenu({ of, children }: { of: string; children: ReactNode }) {
  const label = `Actions for ${of}`;
  return (
    <Menu trigger={<Button variant="ghost" size="icon" icon={Ellipsis} aria-label={label} />}>
      {children}
    </Menu>
  );
}

export function MenuItem({
  icon: Icon,
  danger,
  onSelect,
  children,
}: {
  icon: LucideIcon;
  danger?: boolean;
  onSelect: () => void;
  children: ReactNode;
}) {
  return (
    <DropdownMenu.Item onSelect={onSelect} className={cn('menu-item', danger && 'text-bad')}>
      <Icon className={cn(!danger && 'text-muted')} />
      {children}
    </DropdownMenu.Item>
  );
}

export function MenuSeparator() {
  return <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;
}
