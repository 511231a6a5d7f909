import type { ConnectionConfig } from '@/engine/config/connection';
import type { Connector, ConnectorContext } from './connector';
import { openServiceNow } from './servicenow';
import { openPostgres } from './sql/postgres';

/** Opening makes no request, so it cannot fail on an unreachable system. */
export function openConnector(config: ConnectionConfig, context: ConnectorContext): Connector {
  switch (config.type) {
    case 'servicenow':
      return openServiceNow(config, context);
    case 'postgres':
      return openPostgres(config, context);
  }
}
