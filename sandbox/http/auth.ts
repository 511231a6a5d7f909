import { createHmac, randomBytes } from 'node:crypto';
import { type Account, accounts } from '@/sandbox/data/access';
import { Failure, json, type Reply, type SandboxRequest } from './exchange';

export type Credentials = Record<Account, { username: string; password: string }> & {
  /** The client and its refresh token act as `sync`, and so does the API key. */
  oauth: { clientId: string; clientSecret: string; refreshToken: string };
  apiKey: string;
  /** The bearer token of the control endpoint. */
  controlToken: string;
};

/** The same secret always gives the same credentials. */
export function deriveCredentials(secret: string): Credentials {
  const derive = (name: string) => createHmac('sha256', secret).update(name).digest('base64url');
  const signIn = (username: Account) => ({ username, password: derive(username) });
  return {
    admin: signIn('admin'),
    sync: signIn('sync'),
    itil: signIn('itil'),
    oauth: {
      clientId: derive('client'),
      clientSecret: derive('client secret'),
      refreshToken: derive('refresh sync'),
    },
    apiKey: derive('api key'),
    controlToken: derive('control'),
  };
}

export const bearerToken = ({ headers }: SandboxRequest) =>
  /^Bearer (.+)$/i.exec(headers.authorization ?? '')?.[1];

function basicPair({ headers }: SandboxRequest): [string, string] | undefined {
  const encoded = /^Basic (.+)$/i.exec(headers.authorization ?? '')?.[1];
  if (!encoded) return undefined;
  const [name = '', ...rest] = Buffer.from(encoded, 'base64').toString().split(':');
  return [name, rest.join(':')];
}

const newToken = () => randomBytes(48).toString('base64url');

export class Authority {
  private readonly accessTokens = new Map<Account, { token: string; expiresAt: number }>();
  private readonly refreshTokens: Record<Account, string>;

  constructor(private readonly credentials: Credentials) {
    const sync = credentials.oauth.refreshToken;
    this.refreshTokens = { admin: newToken(), itil: newToken(), sync };
  }

  identify(request: SandboxRequest): Account {
    const token = bearerToken(request);
    const account =
      request.headers['x-sn-apikey'] === this.credentials.apiKey
        ? 'sync'
        : token
          ? accounts.find((name) => this.liveToken(name)?.token === token)
          : this.checkPassword(...(basicPair(request) ?? []));
    if (account) return account;
    throw new Failure(401, 'User Not Authenticated', 'Required to provide Auth information', {
      'WWW-Authenticate': 'Basic realm="Service-now"',
    });
  }

  expireTokens(): void {
    this.accessTokens.clear();
  }

  /** `POST /oauth_token.do`. Asking early gives the same token, with less time left. */
  grant(request: SandboxRequest, lifetimeSeconds = 1800): Reply {
    const isForm = request.headers['content-type']?.startsWith('application/x-www-form-urlencoded');
    const form = new URLSearchParams(isForm ? request.body.toString() : '');
    const [id, secret] = basicPair(request) ?? [form.get('client_id'), form.get('client_secret')];
    const { clientId, clientSecret } = this.credentials.oauth;
    const account = id === clientId && secret === clientSecret && this.grantee(form);
    if (!account) return json(401, { error_description: 'access_denied', error: 'server_error' });

    const access = this.liveToken(account) ?? {
      token: newToken(),
      expiresAt: Date.now() + lifetimeSeconds * 1000,
    };
    this.accessTokens.set(account, access);
    const refreshable = form.get('grant_type') !== 'client_credentials';
    return json(200, {
      access_token: access.token,
      ...(refreshable && { refresh_token: this.refreshTokens[account] }),
      scope: 'useraccount',
      token_type: 'Bearer',
      expires_in: Math.round((access.expiresAt - Date.now()) / 1000),
    });
  }

  private grantee(form: URLSearchParams): Account | undefined {
    switch (form.get('grant_type')) {
      case 'client_credentials':
        return 'sync';
      case 'password':
        return this.checkPassword(form.get('username'), form.get('password'));
      case 'refresh_token':
        return accounts.find((name) => this.refreshTokens[name] === form.get('refresh_token'));
      default:
        return undefined;
    }
  }

  private checkPassword(username?: string | null, password?: string | null): Account | undefined {
    return accounts.find(
      (name) => name === username && this.credentials[name].password === password,
    );
  }

  private liveToken(account: Account) {
    const access = this.accessTokens.get(account);
    return access && access.expiresAt > Date.now() ? access : undefined;
  }
}
