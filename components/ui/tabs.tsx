'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';

const list = 'mb-6 flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--line)]';
const tab =
  'flex h-9 items-center gap-1.5 border-b-2 border-transparent font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink data-[state=active]:border-ink data-[state=active]:text-ink';

export function Tabs({
  label,
  tabs,
  ...props
}: Pick<Radix.TabsProps, 'value' | 'onValueChange' | 'className'> & {
  label: string;
  tabs: { value: string; label: ReactNode; content: ReactNode }[];
}) {
  return (
    <Radix.Root defaultValue={tabs[0]?.value} {...props}>
      <Radix.List aria-label={label} className={list}>
        {tabs.map(({ value, label }) => (
          <Radix.Trigger key={value} value={value} className={tab}>
            {label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {tabs.map(({ value, content }) => (
        <Radix.Content key={value} value={value} className="rounded-lg">
          {content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}

/** Tabs that are pages of their own. */
export function LinkTabs({
  label,
  tabs,
}: {
  label: string;
  tabs: { href: string; label: string }[];
}) {
  const pathname = usePathname();
  return (
    <nav aria-label={label} className={list}>
      {tabs.map(({ href, label }) => (
        <Link
          key={href}
          href={href}
          aria-current={href === pathname ? 'page' : undefined}
          data-state={href === pathname ? 'active' : undefined}
          className={tab}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
