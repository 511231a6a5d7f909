import { postgresAddress } from './addresses';
import { type ConnectionConfig, secretFields, signInFields } from './connection';

type Settings = Record<string, unknown>;

/** Notes a fault in one field. */
export type Report = (field: string, message: string) => void;

const allSignInFields: string[] = Object.values(signInFields).flat();

function only(settings: Settings, keep: (field: string, value: unknown) => boolean): Settings {
  return Object.fromEntries(Object.entries(settings).filter((entry) => keep(...entry)));
}

/** The secrets that a connection has, and everything else. */
export function splitSecrets<Config extends ConnectionConfig>(config: Config) {
  const names: readonly string[] = secretFields[config.type];
  return {
    secrets: only(config, (field, value) => names.includes(field) && Boolean(value)),
    rest: only(config, (field) => !names.includes(field)) as Config,
  };
}

/** Where a connection leads, fit to be shown. */
export function addressOf(config: ConnectionConfig): string {
  return config.type === 'postgres' ? postgresAddress(config.url ?? '') : config.url;
}

/**
 * The connection as it would be stored: without what its way of signing in does not use, and with
 * the stored secrets that it leaves out. Those are kept only while they go to the same place, or
 * an edit could send them to someone who was never meant to read them.
 */
export function completeConnection(
  edited: ConnectionConfig,
  current: ConnectionConfig | undefined,
  report: Report,
): ConnectionConfig {
  const given = only(edited, (_, value) => value !== undefined && value !== '');
  const stored = current?.type === edited.type ? splitSecrets(current).secrets : {};
  const moved = current && routeChange(edited, current);
  const merged = { ...(moved ? {} : stored), ...given };

  const required: string[] = edited.type === 'postgres' ? ['url'] : [...signInFields[edited.auth]];
  if (given.proxyUsername && stored.proxyPassword) required.push('proxyPassword');
  for (const field of required.filter((name) => !merged[name])) {
    const method = edited.type === 'servicenow' ? ` to sign in with "auth: ${edited.auth}"` : '';
    const again = `Enter "${field}" again, since ${moved} changed.`;
    report(field, stored[field] ? again : `"${field}" is required${method}.`);
  }
  if (given.proxyUsername && !given.proxyUrl) {
    report('proxyUrl', '"proxyUrl" is required with "proxyUsername".');
  }
  if (given.proxyPassword && !given.proxyUsername) {
    report('proxyUsername', '"proxyUsername" is required with "proxyPassword".');
  }

  return only(merged, (field) => {
    if (field === 'proxyPassword') return Boolean(given.proxyUsername);
    return required.includes(field) || !allSignInFields.includes(field);
  }) as ConnectionConfig;
}

/** What changed about the way that secrets travel, if anything did. */
function routeChange(edited: ConnectionConfig, current: ConnectionConfig): string | undefined {
  if ((edited.caCertificate ?? '') !== (current.caCertificate ?? '')) return 'the CA certificate';
  if (edited.type !== 'servicenow' || current.type !== 'servicenow') return undefined;
  if (edited.url !== current.url) return 'the address';
  if ((edited.proxyUrl ?? '') !== (current.proxyUrl ?? '')) return 'the proxy';
}
