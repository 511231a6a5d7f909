import type { Shape } from '@/engine/data/bundle';
import type { Plan } from '@/engine/plan/plan';

export interface RestorePlan extends Plan {
  archiveId: number;
  asOfRun: number;
  /** Whether it has a condition. If not, versions need no opening until they are written. */
  isNarrowed: boolean;
  /** For each archived table that is restored, what the destination calls it. */
  tables: Record<string, string>;
  /** The related data that the restore leaves out, by table. */
  leftOut: string[];
  isOrigin?: boolean;
  /** Purged records that have a newer version, which is the one that this restore gives. */
  replacedPurges?: { purgedIn: number; records: number }[];
  /** The shapes of related rows that are written again once every record is back. */
  secondPass?: string[];
  /** The archive's runs whose versions no longer give their checksum. */
  damagedRuns: number[];
}

export function isRestored({ role, name }: Shape, leftOut: string[]): boolean {
  return role === 'record' || !leftOut.includes(name);
}
