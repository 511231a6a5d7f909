'use client';

import { FrontDoor } from '@/components/access/front-door';
import { Button } from '@/components/ui/button';

/** Reached when the gate itself fails, so there is no navigation to show. */
export default function GateError({ retry }: { retry: () => void }) {
  return (
    <FrontDoor
      title="Shareline could not answer"
      description="Check that its database is running. The server’s log has the cause."
    >
      <Button onClick={() => retry()}>Try again</Button>
    </FrontDoor>
  );
}
