import type { Client } from '@/engine/connectors/servicenow/http/client';
import {
  type Answer,
  isDeniedByInstance,
  readAnswer,
  resultOf,
} from '@/engine/connectors/servicenow/http/responses';
import { SharelineError } from '@/engine/errors';
import { instanceRelations } from '@/engine/plan/related-streams';
import { KIT_PATH, KIT_PROPERTIES, KIT_ROLE, KIT_VERSION } from './names';

/** `denied`: the account lacks the kit's role. `outdated`: of any version but ours. */
export type KitState = 'ready' | 'absent' | 'denied' | 'off' | 'clone' | 'outdated';

export interface KitStatus {
  state: KitState;
  version?: number;
  /** The tables that an admin named. */
  listed: string[];
  /** Those and their descendants, less any that are unknown or hold security data or scripts. */
  served: string[];
}

type WireStatus = Omit<KitStatus, 'state'> & { state: 'on' | 'off' | 'clone' };

const HINDRANCES: Record<Exclude<KitState, 'ready'>, [cause: string, remedy: string]> = {
  absent: ['The instance kit is not installed.', 'Install it from the connection’s page.'],
  denied: ['The account may not use the instance kit.', `Give it the role ${KIT_ROLE}.`],
  off: ['The instance kit is switched off.', `Set the property ${KIT_PROPERTIES.enabled} to true.`],
  clone: [
    'The instance kit is inert, since this instance is a clone of the one that it was installed on.',
    'Install it again from the connection’s page.',
  ],
  outdated: [
    'The instance kit is of another version than this Shareline needs.',
    'Install it again from the connection’s page.',
  ],
};

function interpret(answer: Answer): KitStatus {
  const nothing = { listed: [], served: [] };
  if (answer.status === 400 && /does not represent any resource/i.test(answer.text)) {
    return { state: 'absent', ...nothing };
  }
  if (isDeniedByInstance(answer)) return { state: 'denied', ...nothing };
  const { state, ...rest } = resultOf(answer, 'the instance kit’s status') as WireStatus;
  if (state !== 'on') return { state, ...rest };
  return { state: rest.version === KIT_VERSION ? 'ready' : 'outdated', ...rest };
}

/** The kit as the client's account finds it now. */
export function kitStatus(client: Client): Promise<KitStatus> {
  return client.send({
    path: () => `${KIT_PATH}/status`,
    receive: readAnswer,
    interpret,
    mayBeBarred: true,
  });
}

/** The kit has no list of journal, audit and attachment tables: their rows go with their records. */
export function unserved({ served }: KitStatus, tables: string[]): string[] {
  const available = new Set([...served, ...instanceRelations.map(({ table }) => table)]);
  return [...new Set(tables)].filter((table) => !available.has(table));
}

/** Why the kit cannot be used on these tables, if it cannot. */
export function hindrance(status: KitStatus, tables: string[]): SharelineError | undefined {
  if (status.state !== 'ready') {
    const [cause, remedy] = HINDRANCES[status.state];
    return new SharelineError('unsupported', cause, { remedy });
  }
  const missing = unserved(status, tables).join(', ');
  if (!missing) return undefined;
  return new SharelineError('unsupported', `The instance kit does not serve ${missing}.`, {
    remedy: `Add ${missing} to the kit’s tables on the connection’s page. It never serves security or script tables.`,
  });
}
