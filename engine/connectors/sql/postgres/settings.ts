import { unescape } from 'node:querystring';
import type { ConnectionOptions } from 'node:tls';
import type { ClientConfig } from 'pg';
import type { PostgresConnection } from '@/engine/config/connection';
import { SharelineError } from '@/engine/errors';

export interface Settings {
  address: string;
  schema?: string;
  client: ClientConfig;
  /** Whether a server that offers no TLS may be used without it. */
  tlsOptional: boolean;
}

function refuse(message: string, remedy: string): never {
  throw new SharelineError('invalid_input', message, {
    remedy,
    problems: [{ path: ['url'], message: `${message} ${remedy}` }],
  });
}

function parseUrl(text: string): URL {
  const url = URL.parse(text.trim());
  // An unescaped / ? or # in a password ends the host early, and would put the rest on show.
  const strayPassword = url && !url.username && /@/.test(url.pathname + url.search + url.hash);
  if (url?.hostname && /^postgres(ql)?:$/.test(url.protocol) && !strayPassword) return url;
  return refuse(
    'The URL is not a PostgreSQL address.',
    'Write postgres://user:password@host:5432/database, and percent-encode any / ? # or % in the password.',
  );
}

/** The modes mean what they mean to libpq. */
function tlsFor(mode: string, ca?: string): ConnectionOptions | false {
  const anyHost = { ca, checkServerIdentity: () => undefined };
  switch (mode) {
    case 'disable':
      return false;
    case 'allow':
    case 'prefer':
    case 'require':
      return ca ? anyHost : { rejectUnauthorized: false };
    case 'verify-ca':
      // Anyone can get a certificate from a public CA, so without our own the name must match too.
      return ca ? anyHost : {};
    case 'verify-full':
      return { ca };
    default:
      return refuse(
        'The URL has an unknown sslmode.',
        'Use disable, prefer, require, verify-ca or verify-full.',
      );
  }
}

/** Takes everything from the connection, and nothing from the files or PG variables of our host. */
export function readSettings(config: PostgresConnection): Settings {
  const url = parseUrl(config.url ?? '');
  const option = (name: string) => url.searchParams.get(name) ?? undefined;
  if (['sslrootcert', 'sslcert', 'sslkey'].some(option)) {
    refuse(
      'The URL names a certificate file.',
      'Remove it, and paste the CA certificate into the connection instead.',
    );
  }
  const host = option('host') ?? unescape(url.hostname).replace(/^\[(.*)\]$/, '$1');
  const port = Number(option('port') ?? (url.port || 5432));
  const user = option('user') ?? (unescape(url.username) || 'postgres');
  const password = option('password') ?? unescape(url.password);
  const database = unescape(url.pathname.slice(1)) || user;
  const schema = config.schema ?? option('schema');
  const ca = config.caCertificate?.trim() || undefined;
  const wantsTls = ca !== undefined || ['true', '1'].includes(option('ssl') ?? '');
  const mode = option('sslmode') ?? (wantsTls ? 'verify-full' : 'prefer');
  const server = `${host.includes(':') ? `[${host}]` : host}:${port}`;

  return {
    address: `postgres://${server}/${database}${schema ? `?schema=${schema}` : ''}`,
    schema,
    tlsOptional: mode === 'prefer' || mode === 'allow',
    client: {
      host,
      port,
      user,
      database,
      password: () => password,
      options: option('options'),
      ssl: !host.startsWith('/') && tlsFor(mode, ca),
      application_name: option('application_name') ?? 'shareline',
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 20_000,
    },
  };
}
