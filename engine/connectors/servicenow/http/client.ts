import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { isLoopback } from '@/engine/config/addresses';
import type { ServiceNowConnection } from '@/engine/config/connection';
import type { ConnectorContext } from '@/engine/connectors/connector';
import { log } from '@/engine/log';
import { assertOutsideQuietHours, spendBudget } from '@/engine/connectors/servicenow/load/holds';
import { Slots } from '@/engine/connectors/servicenow/load/slots';
import { openNetwork } from './network';
import { type Answer, readAnswer } from './responses';
import { SignIn } from './sign-in';
import { networkFailure, Trouble } from './trouble';

const PATIENCE_MS = 15_000;
const PATIENCE_WHEN_DOWN_MS = 1500;
const FIRST_BACKOFF_MS = 25;
const MAX_BACKOFF_MS = 2000;

export interface CallOptions {
  signal?: AbortSignal;
  /** Part of a run: it yields to other requests, and quiet hours hold it. */
  bulk?: boolean;
  /** How long to go on while every attempt fails. */
  patienceMs?: number;
  /** Sent without credentials, so that a 401 is an answer like any other. */
  anonymous?: boolean;
}

export interface Exchange<Received, Result> {
  /** Asked for at each attempt. */
  path(): string;
  method?: 'POST' | 'PATCH' | 'DELETE';
  /** Asked for at each attempt. JSON unless `contentType` says otherwise. */
  body?(): string | Readable;
  contentType?: string;
  contentLength?: number;
  /** Not repeated once the instance may have carried it out: the caller gets the `Trouble`. */
  once?: boolean;
  /** An access policy may answer 401 for this path alone, which says nothing of the credentials. */
  mayBeBarred?: boolean;
  accept?: string;
  /** Takes in the response while the request still holds its slot. */
  receive(response: Dispatcher.ResponseData): Promise<Received>;
  interpret(received: Received, elapsedMs: number): Result;
  /** Asks for less at the next attempt. False if that is not possible. */
  shrink?(): boolean;
}

/** Sends requests to one instance within its load limits, and rides out brief trouble. */
export class Client {
  readonly url: URL;
  readonly signIn: SignIn;
  readonly slots: Slots;
  readonly #closing = new AbortController();
  #network?: Dispatcher;

  constructor(
    private readonly config: ServiceNowConnection,
    private readonly context: ConnectorContext,
  ) {
    this.url = new URL(config.url);
    this.slots = new Slots(context, config.maxConcurrency);
    this.signIn = new SignIn(config, (form) => this.#requestToken(form));
  }

  async send<Received, Result>(
    exchange: Exchange<Received, Result>,
    options: CallOptions = {},
  ): Promise<Result> {
    let failingSince: number | undefined;
    let downSince: number | undefined;
    let backoffMs = FIRST_BACKOFF_MS;
    for (;;) {
      try {
        return await this.#attempt(exchange, options);
      } catch (error) {
        options.signal?.throwIfAborted();
        this.#closing.signal.throwIfAborted();
        if (!(error instanceof Trouble)) throw error;
        log.debug({ instance: this.url.host, trouble: error.message }, 'A request failed');
        if (exchange.once && error.mayHaveRun) throw error;
        if (error.kind === 'oversized' && exchange.shrink?.()) continue;

        const now = Date.now();
        failingSince ??= now;
        downSince = error.kind === 'down' ? (downSince ?? now) : undefined;
        const deadline = Math.min(
          failingSince + (options.patienceMs ?? PATIENCE_MS),
          (downSince ?? Infinity) + PATIENCE_WHEN_DOWN_MS,
        );
        const backoffEnd = now + backoffMs * (0.5 + Math.random() / 2);
        const nextAt = Math.max(backoffEnd, error.retryAt?.getTime() ?? 0);
        if (nextAt > deadline) throw error;
        // The timer's own error would hide the caller's reason for aborting.
        await sleep(nextAt - now, undefined, { signal: options.signal }).catch(() => {});
        backoffMs = Math.min(backoffMs * 2, MAX_BACKOFF_MS);
      }
    }
  }

  async close(): Promise<void> {
    const reason = new Error('The connection is closed.');
    this.#closing.abort(reason);
    await this.#network?.destroy();
    await this.slots.close(reason);
  }

  async #attempt<Received, Result>(
    exchange: Exchange<Received, Result>,
    options: CallOptions,
  ): Promise<Result> {
    const { signal, bulk } = options;
    this.#closing.signal.throwIfAborted();
    if (bulk) assertOutsideQuietHours(this.config.quietHours);
    const release = await this.slots.acquire(!bulk, signal);
    const startedAt = performance.now();
    try {
      const received = await this.#call(exchange, options)
        .then((response) => exchange.receive(response))
        .finally(release);
      return exchange.interpret(received, performance.now() - startedAt);
    } catch (error) {
      if (error instanceof Trouble && error.kind === 'busy') this.slots.slowDown(startedAt);
      throw error;
    }
  }

  #call(
    exchange: Exchange<unknown, unknown>,
    { signal, anonymous }: CallOptions,
  ): Promise<Dispatcher.ResponseData> {
    const { accept = 'application/json', contentType = 'application/json' } = exchange;
    const compress = accept === 'application/json' && !isLoopback(this.url);
    const send = (credentials = {}) => {
      const body = exchange.body?.();
      const headers = {
        ...credentials,
        accept,
        'accept-encoding': compress ? 'gzip' : 'identity',
        ...(body !== undefined && {
          'content-type': contentType,
          'content-length': exchange.contentLength?.toString(),
        }),
      };
      const { method = 'GET' } = exchange;
      return this.#request({ method, path: exchange.path(), headers, body, signal });
    };
    return anonymous ? send() : this.signIn.authorize(send, exchange.mayBeBarred);
  }

  /** Runs in the slot of the request that needs the token. */
  async #requestToken(form: URLSearchParams): Promise<Answer> {
    const response = await this.#request({
      method: 'POST',
      path: '/oauth_token.do',
      headers: { accept: 'application/json', 'content-type': 'application/x-www-form-urlencoded' },
      body: form.toString(),
    });
    return readAnswer(response);
  }

  async #request(options: Dispatcher.RequestOptions): Promise<Dispatcher.ResponseData> {
    await spendBudget(this.context, this.config.hourlyRequestBudget);
    this.#closing.signal.throwIfAborted();
    this.#network ??= openNetwork(this.config);
    try {
      return await this.#network.request({ ...options, origin: this.url.origin });
    } catch (error) {
      throw networkFailure(error, this.url.host);
    }
  }
}
