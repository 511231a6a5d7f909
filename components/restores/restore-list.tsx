'use client';

import { live, useApiQuery } from '@/components/api/hooks';
import { Catalogue } from '@/components/shares/catalogue';
import { hazardIn } from '@/components/shares/hazard';

export function RestoreList() {
  return (
    <Catalogue
      kind="restore"
      title="Restores"
      description="Ways back from an archive, to its source or to anywhere else."
      query={useApiQuery('GET /restores', {}, live)}
      entryOf={({ config, ...restore }) => ({
        ...restore,
        subject: config.archive ?? config.table ?? '',
        hazard: hazardIn(config),
      })}
    >
      A restore writes archived records back, as they were at any completed run.
    </Catalogue>
  );
}
