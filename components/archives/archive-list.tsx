'use client';

import { Search } from 'lucide-react';
import { live, useApiQuery } from '@/components/api/hooks';
import { Catalogue } from '@/components/shares/catalogue';
import { hazardIn } from '@/components/shares/hazard';
import { paths } from '@/components/shell/paths';
import { useCan } from '@/components/shell/session';
import { ButtonLink } from '@/components/ui/button';

export function ArchiveList() {
  return (
    <Catalogue
      kind="archive"
      title="Archives"
      description="Versions of records, kept in your own database."
      query={useApiQuery('GET /archives', {}, live)}
      entryOf={({ config, ...archive }) => ({
        ...archive,
        source: config.source,
        subject: config.table,
        hazard: hazardIn(config),
      })}
      actions={
        useCan('operator') && (
          <ButtonLink icon={Search} href={paths.browseArchive({})}>
            Browse archived records
          </ButtonLink>
        )
      }
    >
      An archive keeps each version of the records that you choose, and can then delete them from
      the source.
    </Catalogue>
  );
}
