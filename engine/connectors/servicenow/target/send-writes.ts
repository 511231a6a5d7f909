import type { CallOptions, Client, Exchange } from '@/engine/connectors/servicenow/http/client';
import {
  type Answer,
  isDeniedByInstance,
  notData,
  parseJson,
  readAnswer,
  refusal,
  wordsIn,
} from '@/engine/connectors/servicenow/http/responses';
import { failing, glitch, Trouble } from '@/engine/connectors/servicenow/http/trouble';

const BATCH_API = '/api/now/v1/batch';
const MAX_BATCH_CHARACTERS = 1_000_000;
const BATCH_HEADERS = [
  { name: 'Accept', value: 'application/json' },
  { name: 'Content-Type', value: 'application/json' },
];

export interface Write {
  method: 'POST' | 'PATCH';
  path: string;
  body: string;
}

/** The instance's reason for refusing, or a `Trouble` if it may or may not have written. */
export type Reply = 'accepted' | { refused: string } | Trouble;

interface BatchAnswer {
  serviced_requests?: { id: string; status_code: number; body?: string }[];
}

/** Throws for anything but the instance's own yes or no to this one write. */
export function replyIn(answer: Answer, subject: string): Exclude<Reply, Trouble> {
  const { status, text } = answer;
  if (status === 200 || status === 201) {
    if (text.trimStart().startsWith('{')) return 'accepted';
    throw notData(answer);
  }
  const words = wordsIn(answer);
  if (words && [400, 403, 404, 409].includes(status))
    return { refused: `HTTP ${status}, ${words}` };
  if (status === 413) return { refused: 'HTTP 413, it is too large' };
  if (status >= 500 && words) throw failing(`The instance failed to write ${subject}: ${words}.`);
  throw refusal(answer, subject);
}

/** For a `catch`: keeps the trouble after which only a look at the instance tells what happened. */
export function uncertain(error: unknown): Trouble {
  if (error instanceof Trouble && error.mayHaveRun) return error;
  throw error;
}

/** Sends each write at most once, through the Batch API if the account may use it. */
export class WriteSender {
  #mayBatch = true;

  constructor(
    private readonly client: Client,
    private readonly options: CallOptions,
  ) {}

  /** Resolves with a reply for each write, in order. A batch holds `most` of them. */
  async send(writes: Write[], subject: string, most: number): Promise<Reply[]> {
    const parts = await Promise.allSettled(
      divide(writes, most).map((part) => this.#sendPart(part, subject)),
    );
    // Only now, so that no write is still under way when the caller tries again.
    return parts.flatMap((part) => {
      if (part.status === 'rejected') throw part.reason;
      return part.value;
    });
  }

  async #sendPart(writes: Write[], subject: string): Promise<Reply[]> {
    const [first] = writes;
    if (first && writes.length === 1) {
      return [await this.#exchange(first, (answer) => replyIn(answer, subject))];
    }
    const replies = this.#mayBatch && (await this.#sendBatch(writes, subject));
    if (replies instanceof Trouble) return writes.map(() => replies);
    this.#mayBatch &&= Boolean(replies);
    return replies || this.send(writes, subject, 1);
  }

  #sendBatch(writes: Write[], subject: string): Promise<Reply[] | Trouble | undefined> {
    const rest_requests = writes.map(({ method, path, body }, index) => ({
      id: String(index),
      method,
      url: path,
      headers: BATCH_HEADERS,
      body: Buffer.from(body).toString('base64'),
      exclude_response_headers: true,
    }));
    const body = JSON.stringify({ batch_request_id: '1', rest_requests });
    return this.#exchange({ method: 'POST', path: BATCH_API, body }, (answer) => {
      if (isDeniedByInstance(answer)) return undefined;
      if (answer.status !== 200) throw refusal(answer, subject);
      const serviced = (parseJson(answer.text) as BatchAnswer | null)?.serviced_requests;
      if (!serviced) throw notData(answer);
      return rest_requests.map(({ id }) => {
        const item = serviced.find((candidate) => candidate.id === id);
        if (!item) return glitch(`The instance ran out of time while writing ${subject}.`);
        const text = Buffer.from(item.body ?? '', 'base64').toString();
        try {
          return replyIn({ status: item.status_code, headers: {}, text }, subject);
        } catch (error) {
          if (error instanceof Trouble) return error;
          throw error;
        }
      });
    });
  }

  #exchange<Result>(
    { method, path, body }: Write,
    interpret: Exchange<Answer, Result>['interpret'],
  ): Promise<Result | Trouble> {
    const exchange = { method, path: () => path, body: () => body, receive: readAnswer, interpret };
    const mayBeBarred = path === BATCH_API;
    return this.client
      .send({ ...exchange, once: true, mayBeBarred }, this.options)
      .catch(uncertain);
  }
}

function divide(writes: Write[], most: number): Write[][] {
  const parts: Write[][] = [];
  let characters = 0;
  for (const write of writes) {
    const last = parts.at(-1);
    characters += write.body.length;
    if (last && last.length < most && characters <= MAX_BATCH_CHARACTERS) {
      last.push(write);
    } else {
      parts.push([write]);
      characters = write.body.length;
    }
  }
  return parts;
}
