'use client';

import { Tooltip as Radix } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';

/** `text` may come and go without its child being remounted, and so losing the focus. */
export function Tooltip({ text, children }: { text: ReactNode; children: ReactElement }) {
  const [open, setOpen] = useState(false);
  return (
    <Radix.Root open={open && Boolean(text)} onOpenChange={setOpen}>
      <Radix.Trigger asChild onBlur={() => setOpen(false)} onPointerLeave={() => setOpen(false)}>
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="z-50 max-w-72 rounded-md bg-ink px-2 py-1 text-xs text-surface"
        >
          {text}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
