import type { ReactNode } from 'react';
import { Logo } from '@/components/shell/logo';
import { Card } from '@/components/ui/card';

/** The frame of the pages that have no navigation around them. */
export function FrontDoor({
  title,
  description,
  children,
}: {
  title: string;
  description?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <main className="grid min-h-dvh content-start justify-items-center gap-6 bg-canvas px-4 pt-[14vh] pb-8">
      <Logo />
      <Card className="grid w-full max-w-sm gap-5 rounded-xl p-6 shadow-xs">
        <div>
          <h1 className="text-lg font-semibold">{title}</h1>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {children}
      </Card>
    </main>
  );
}
