import { onTestFinished, vi } from 'vitest';
import { PostgresArchiveStore } from '@/engine/connectors/sql/postgres/archive/store';

/** Does something once, after a run's archive is complete and before its purge. */
export function beforePurge(act) {
  const { completeRun } = PostgresArchiveStore.prototype;
  const spy = vi.spyOn(PostgresArchiveStore.prototype, 'completeRun');
  spy.mockImplementationOnce(async function (...parameters) {
    await completeRun.apply(this, parameters);
    await act();
  });
  onTestFinished(() => spy.mockRestore());
}
