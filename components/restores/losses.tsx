import Link from 'next/link';
import type { ReactNode } from 'react';
import { paths } from '@/components/shell/paths';
import { Notice } from '@/components/ui/notice';

export function Losses({
  destination,
  losses,
  children,
}: {
  destination: string;
  losses: string[];
  children?: ReactNode;
}) {
  return (
    <Notice tone="warn" title={`Without the instance kit, ${destination} cannot keep everything`}>
      <ul className="my-1.5 grid list-disc gap-1 pl-4">
        {losses.map((loss) => (
          <li key={loss}>{loss}</li>
        ))}
      </ul>
      To lose nothing,{' '}
      <Link href={paths.connection(destination)} className="link">
        install the kit
      </Link>{' '}
      for these tables.
      {children && <div className="mt-3">{children}</div>}
    </Notice>
  );
}
