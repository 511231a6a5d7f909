import type { IncomingHttpHeaders } from 'node:http';
import type { Account } from '@/sandbox/data/access';
import type { Instance } from '@/sandbox/data/instance';

export interface SandboxRequest {
  method: string;
  path: string;
  params: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** A request to an API, once its account is known. */
export interface Call extends SandboxRequest {
  instance: Instance;
  account: Account;
  /** The instance's own address, for links. */
  origin: string;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: Buffer | string;
  /** How much the reply holds, which is what a real instance's time goes by. */
  size?: { rows: number; values: number };
  /** For a list: the first half of its records, as JSON without the brackets. */
  firstHalf?: () => string;
  /** Hangs up partway through the body. */
  hangUp?: boolean;
}

export const jsonType = { 'Content-Type': 'application/json;charset=UTF-8' };

export const json = (status: number, body: unknown, headers?: Reply['headers']): Reply => ({
  status,
  headers: { ...jsonType, ...headers },
  body: JSON.stringify(body),
});

export const html = (status: number, content: string): Reply => ({
  status,
  headers: { 'Content-Type': 'text/html' },
  body: `<html><body>${content}</body></html>`,
});

export const envelope = (message: string, detail: string | null = null) => ({
  error: { message, detail },
  status: 'failure',
});

/** Thrown by an API to answer with the error envelope. */
export class Failure extends Error {
  readonly reply: Reply;

  constructor(status: number, message: string, detail?: string, headers?: Reply['headers']) {
    super(message);
    this.reply = json(status, envelope(message, detail), headers);
  }
}

export const toReply = (error: unknown) =>
  (error instanceof Failure ? error : new Failure(500, String(error))).reply;

export const noRecord = () =>
  new Failure(404, 'No Record found', "Record doesn't exist or ACL restricts the record retrieval");

export const wrongMethod = ({ method }: SandboxRequest) =>
  new Failure(405, 'Method not Supported', `${method} method not supported for API`);

export const flag = ({ params }: SandboxRequest, name: string) =>
  params.get(name)?.toLowerCase() === 'true';

export const commaList = ({ params }: SandboxRequest, name: string) =>
  (params.get(name) ?? '')
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);

export function parseJsonBody({ body }: SandboxRequest): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new Failure(400, 'Exception while reading request', 'The payload is not valid JSON.');
  }
}
