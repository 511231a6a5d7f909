import type { Output } from '@/api/client';

export type Comparison = Output<'GET /comparisons/:id'>;

interface Words {
  title: string;
  description: string;
  start: string;
  /** What the two sides are called. */
  sides: [source: string, target: string];
  /** The kinds of difference that can be found. */
  kinds: ('missing' | 'different' | 'extra')[];
  /** What a repair does. Missing where there is none. */
  repair?: string;
}

const words = {
  bulk: {
    title: 'Compare',
    description: 'Checks the target against the source, record by record. It changes nothing.',
    start: 'Compare',
    sides: ['Source', 'Target'],
    kinds: ['missing', 'different', 'extra'],
    repair:
      'Repair reads the source again, writes what is missing or different, and deletes what is extra.',
  },
  archive: {
    title: 'Compare',
    description: 'Checks that the archive holds each record as the source has it now.',
    start: 'Compare',
    sides: ['Source', 'Archive'],
    kinds: ['missing', 'different'],
    repair: 'Repair runs the archive over every record. It never purges.',
  },
  restore: {
    title: 'Preview',
    description: 'Checks the archived records against the destination. It writes nothing.',
    start: 'Preview',
    sides: ['Archive', 'Destination'],
    kinds: ['missing', 'different'],
  },
} satisfies Record<string, Words>;

/** `kind` is a run's `shareKind`. */
export function wordsFor(kind: string): Words {
  return kind === 'archive' || kind === 'restore' ? words[kind] : words.bulk;
}

export const kindLabels = { missing: 'Missing', different: 'Different', extra: 'Extra' };
