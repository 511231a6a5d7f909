import type { Output } from '@/api/client';
import { remote, useApiQuery } from '@/components/api/hooks';
import { useStoredArchives } from '@/components/archives/use-stored';
import type { RestoreConfig } from '@/engine/config/restore';

export type RestoreView = Output<'GET /restores/:name'>;

/** What a restore with these settings would read, where it would write, and what that would lose. */
export function useRestoreEnds(config: Partial<RestoreConfig> = {}, mayAskLosses = true) {
  const archives = useApiQuery('GET /archives', {}).data ?? [];
  const connections = useApiQuery('GET /connections', {}).data ?? [];
  const archive = archives.find(({ name }) => name === config.archive);
  const holder =
    archive?.target ?? connections.find(({ queues }) => queues.includes(config.queue ?? ''))?.name;
  const held = useStoredArchives(holder);
  const name = config.archive || config.storedArchive;
  const stored = held.data?.find((one) =>
    name ? one.name === name : one.table.name === config.table,
  );
  const origin = (
    archive ??
    archives.find((one) => one.name === stored?.name && one.config.queue === config.queue)
  )?.config.source;
  const destination = config.destination || origin;
  const { journals, audit, attachments } = config;
  const losses = useApiQuery(
    'POST /connections/:name/archives/:archive/losses',
    mayAskLosses && holder && stored && destination
      ? { name: holder, archive: stored.name, destination, journals, audit, attachments }
      : null,
    { ...remote, gcTime: 0 },
  );
  const hasRelatedData = stored?.table.key.join() === 'sys_id';
  return {
    archives,
    connections,
    holder,
    held,
    stored,
    origin,
    destination,
    losses,
    hasRelatedData,
  };
}
