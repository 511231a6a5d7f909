import type { ReactNode } from 'react';
import { paths } from '@/components/shell/paths';
import { Card, Facts } from '@/components/ui/card';
import { formatCount } from '@/components/ui/format';
import { NameLinks } from '@/components/ui/name-links';
import { type ServiceNowConnection, signInFields } from '@/engine/config/connection';
import { type Connection, credentialLabels, signInKinds } from './kinds';

type Fact = [string, ReactNode];

function instanceFacts(config: ServiceNowConnection, secretsSet: string[]): Fact[] {
  const { auth, quietHours: quiet, hourlyRequestBudget: budget } = config;
  return [
    ['Signs in with', signInKinds[auth]],
    ...signInFields[auth].map((name): Fact => [
      credentialLabels[name],
      secretsSet.includes(name) ? 'Set' : config[name],
    ]),
    ['Requests at once', config.maxConcurrency],
    ['Requests an hour', budget ? formatCount(budget) : 'No limit'],
    ['Quiet hours', quiet ? `${quiet.from} to ${quiet.to}, ${quiet.timeZone}` : 'None'],
    ['Proxy', config.proxyUrl ?? 'None'],
  ];
}

export function ConnectionSettings(connection: Connection) {
  const { config, secretsSet, shares, archives, restores, queues } = connection;
  const own: Fact[] =
    config.type === 'servicenow'
      ? instanceFacts(config, secretsSet)
      : [
          ['Schema', config.schema ?? 'The account’s default'],
          ['Key ranges at once', config.maxConcurrency],
        ];
  const facts: Fact[] = [
    ...own,
    ['CA certificate', config.caCertificate ? 'Your own' : 'The standard ones'],
    ['Read by shares', <NameLinks names={shares} href={paths.share} />],
    ['Read by archives', <NameLinks names={archives} href={paths.archive} />],
    ['Read by restores', <NameLinks names={restores} href={paths.restore} />],
    ['Fed by queues', <NameLinks names={queues} href={() => '/queues'} />],
  ];
  return (
    <Card className="p-4">
      <Facts facts={facts} />
    </Card>
  );
}
