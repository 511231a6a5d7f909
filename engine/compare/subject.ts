import type { Plan } from '@/engine/plan/plan';
import type { RunKind } from '@/engine/runs/kind';

/** How to compare one kind of thing: a share, an archive or a restore. */
export type Subject<P extends Plan = Plan> = Omit<RunKind<P>, 'judge'>;

/** For a compare that claims nothing and sends nothing. */
export const readsOnly: Pick<Subject, 'resume' | 'write'> = {
  resume: async () => {},
  write() {
    throw new Error('This compare sends no messages.');
  },
};
