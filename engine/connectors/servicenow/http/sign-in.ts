import type { Dispatcher } from 'undici';
import { z } from 'zod';
import type { ServiceNowConnection } from '@/engine/config/connection';
import { SharelineError } from '@/engine/errors';
import { basicCredentials } from './network';
import { type Answer, notData, parseJson, refusal } from './responses';

type Credentials = Record<string, string>;
type Send = (credentials: Credentials) => Promise<Dispatcher.ResponseData>;

/** Instances lock an account after a few wrong passwords, so a refusal is not tried again soon. */
const REFUSAL_MEMORY_MS = 30_000;

const remedies: Record<ServiceNowConnection['auth'], string> = {
  basic:
    'Check the user name and password, and that the account is active and not locked out. If the instance restricts basic authentication, give the account the snc_basic_auth_api_access role, or use OAuth.',
  'oauth-client-credentials':
    'Check the client ID and secret, that the application has an OAuth Application User, and that glide.oauth.inbound.client.credential.grant_type.enabled is true.',
  'oauth-password':
    'Check the client ID and secret, the user name and password, and that the account is not locked out.',
  'oauth-refresh-token':
    'Check the client ID and secret. Refresh tokens expire, so you may need a new one.',
  'api-key':
    'Check the key, and that a REST API access policy admits it to the Table, Aggregate and Attachment APIs.',
};

const tokenSchema = z.object({
  access_token: z.string().min(1),
  refresh_token: z.string().optional(),
  expires_in: z.coerce.number().default(1800),
});

/** Supplies the headers that sign each attempt in. */
export class SignIn {
  #token?: { credentials: Credentials; renewAt: number };
  #renewal?: Promise<Credentials>;
  #refreshToken?: string;
  #isAccepted = false;
  #trial?: Promise<void>;
  #refusal?: { error: SharelineError; until: number };

  constructor(
    private readonly config: ServiceNowConnection,
    private readonly requestToken: (form: URLSearchParams) => Promise<Answer>,
  ) {
    this.#refreshToken = config.refreshToken;
  }

  /**
   * Sends a request with fresh credentials, and once more if a token meets a 401. Until they have
   * been accepted, credentials are tried by one request at a time.
   */
  async authorize(send: Send, mayBeBarred = false): Promise<Dispatcher.ResponseData> {
    while (this.#trial) await this.#trial;
    const response = this.#send(send, mayBeBarred);
    if (!this.#isAccepted) {
      const end = () => void (this.#trial = undefined);
      this.#trial = response.then(end, end);
    }
    return response;
  }

  forgetRefusal(): void {
    this.#refusal = undefined;
  }

  async #send(send: Send, mayBeBarred: boolean, isRetry = false): Promise<Dispatcher.ResponseData> {
    const credentials = await this.#credentials();
    const response = await send(credentials);
    if (response.statusCode !== 401) {
      this.#isAccepted ||= response.statusCode === 200;
      return response;
    }
    const isFinal = isRetry || !this.config.auth.startsWith('oauth');
    if (isFinal && mayBeBarred && this.#isAccepted) return response;
    await response.body.dump();
    if (isFinal) throw this.#refuse();
    if (this.#token?.credentials === credentials) this.#token = undefined;
    return this.#send(send, mayBeBarred, true);
  }

  async #credentials(): Promise<Credentials> {
    if (this.#refusal && Date.now() < this.#refusal.until) throw this.#refusal.error;
    const { auth, username, password, apiKey = '' } = this.config;
    if (auth === 'basic') return { authorization: basicCredentials(username, password) };
    if (auth === 'api-key') return { 'x-sn-apikey': apiKey.trim() };
    if (this.#token && Date.now() < this.#token.renewAt) return this.#token.credentials;
    return (this.#renewal ??= this.#renew().finally(() => (this.#renewal = undefined)));
  }

  #refuse(): SharelineError {
    const error = new SharelineError('sign_in_refused', 'The instance refused the sign-in.', {
      remedy: remedies[this.config.auth],
    });
    this.#refusal = { error, until: Date.now() + REFUSAL_MEMORY_MS };
    this.#isAccepted = false;
    return error;
  }

  async #renew(): Promise<Credentials> {
    const { clientId = '', clientSecret = '' } = this.config;
    const form = { client_id: clientId, client_secret: clientSecret, ...this.#grant() };
    const answer = await this.requestToken(new URLSearchParams(form));
    if ([400, 401, 403].includes(answer.status)) throw this.#refuse();
    if (answer.status !== 200) throw refusal(answer, 'an OAuth token');
    const { data } = tokenSchema.safeParse(parseJson(answer.text));
    if (!data) throw notData(answer);

    const credentials = { authorization: `Bearer ${data.access_token}` };
    // Asking early returns the same token, so it is used to its end; a 401 covers the last moment.
    this.#token = { credentials, renewAt: Date.now() + data.expires_in * 1000 };
    this.#refreshToken = data.refresh_token ?? this.#refreshToken;
    return credentials;
  }

  #grant(): Record<string, string> {
    const { auth, username = '', password = '' } = this.config;
    if (auth === 'oauth-password') return { grant_type: 'password', username, password };
    if (auth === 'oauth-client-credentials') return { grant_type: 'client_credentials' };
    return { grant_type: 'refresh_token', refresh_token: this.#refreshToken ?? '' };
  }
}
