import type { SubscribeConfig } from '@/engine/config/subscribe';
import type { Rules } from './rule';

export const subscribeRules: Rules<SubscribeConfig, SubscribeConfig> = (
  config,
  { proposal, report },
) => {
  const { connection, table } = config;
  proposal.connections.follow('connection', connection, report);
  const rival = [...proposal.subscribes.values()].find(
    (other) =>
      other.name !== config.name && other.connection === connection && other.table === table,
  );
  if (rival) {
    const scope = table ? `a subscribe for ${table}` : 'a global subscribe';
    report('table', `"${connection}" already has ${scope}, "${rival.name}". Keep one.`, 'conflict');
  }
  return config;
};
