'use client';

import { CircleAlert } from 'lucide-react';
import { Button } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';
import { EmptyState } from '@/components/ui/states';

export default function PageError({ retry }: { retry: () => void }) {
  return (
    <>
      <PageHeader title="Something went wrong" />
      <EmptyState
        icon={CircleAlert}
        title="This page could not be shown"
        action={<Button onClick={() => retry()}>Try again</Button>}
      >
        If it happens again, look for the cause in the browser’s console and the server’s log.
      </EmptyState>
    </>
  );
}
