import type { ServiceNowConnection } from '@/engine/config/connection';
import type { Connector, ConnectorContext } from '@/engine/connectors/connector';
import { testConnection } from './connection-test';
import { Client } from './http/client';
import { Records } from './records';
import { ServiceNowSource } from './source';
import { TableApi } from './table-api';

export function openServiceNow(config: ServiceNowConnection, context: ConnectorContext): Connector {
  const client = new Client(config, context);
  const records = new Records(new TableApi(client), config.maxConcurrency);
  return {
    address: client.url.origin,
    source: new ServiceNowSource(client, records, config.maxConcurrency),
    test: () => testConnection(client, records),
    close: () => client.close(),
  };
}
