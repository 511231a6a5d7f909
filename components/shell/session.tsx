'use client';

import { ShieldOff } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import { PageHeader } from '@/components/ui/page-header';
import { EmptyState } from '@/components/ui/states';
import { type Actor, hasRole, type Role } from '@/engine/access/actor';

export const ActorContext = createContext<Actor>({ name: '', role: 'viewer' });

export function useActor(): Actor {
  return use(ActorContext);
}

/** Whether to offer something. The server decides again when it is asked. */
export function useCan(least: Role): boolean {
  return hasRole(useActor(), least);
}

/** Stands in for a page that the user's role may not use. */
export function RequireRole({ role, children }: { role: Role; children: ReactNode }) {
  const actor = useActor();
  if (hasRole(actor, role)) return children;
  return (
    <>
      <PageHeader title="Not for your role" />
      <EmptyState icon={ShieldOff} title={`This page needs the ${role} role`}>
        Yours is {actor.role}. An admin can change that under Settings.
      </EmptyState>
    </>
  );
}
