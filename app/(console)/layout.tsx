import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { currentActor } from '@/api/server';
import { paths } from '@/components/shell/paths';
import { Shell } from '@/components/shell/shell';

/** The gate. Pages hold no data of their own: all of it comes from the API, which checks again. */
export default async function ConsoleLayout({ children }: { children: ReactNode }) {
  const request = await headers();
  const actor = await currentActor(request);
  if (!actor) redirect(paths.signIn(request.get('x-requested-page') ?? '/'));
  return <Shell actor={actor}>{children}</Shell>;
}
