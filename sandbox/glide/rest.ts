import { envelope, json, type Reply, type SandboxRequest } from '@/sandbox/http/exchange';
import type { GlideScriptableInputStream } from './platform';
import { Scriptable } from './realm';

export class RESTAPIRequest extends Scriptable {
  constructor(
    private readonly request: SandboxRequest,
    private readonly pathParams: Record<string, string>,
  ) {
    super();
  }

  override member(name: string) {
    const { params, body } = this.request;
    if (name === 'pathParams') return this.pathParams;
    if (name === 'body') return { dataString: body.toString() };
    if (name !== 'queryParams') return undefined;
    // Each is a list, even if it came once.
    return Object.fromEntries([...params.keys()].map((key) => [key, params.getAll(key)]));
  }
}

export class ServiceError extends Scriptable {
  status = 500;
  message = '';
  detail = '';

  setStatus(status: number) {
    this.status = status;
  }

  setMessage(message: string) {
    this.message = message;
  }

  setDetail(detail: string) {
    this.detail = detail;
  }
}

class RESTAPIResponseStream extends Scriptable {
  constructor(private readonly reply: Reply) {
    super();
  }

  writeString(text: string) {
    this.#append(Buffer.from(text));
  }

  writeStream({ bytes }: GlideScriptableInputStream) {
    this.#append(bytes);
  }

  #append(bytes: Buffer) {
    this.reply.body = Buffer.concat([Buffer.from(this.reply.body ?? ''), bytes]);
  }
}

export class RESTAPIResponse extends Scriptable {
  constructor(private readonly reply: Reply) {
    super();
  }

  setStatus(status: number) {
    this.reply.status = status;
  }

  setHeader(name: string, value: string) {
    this.reply.headers = { ...this.reply.headers, [name]: value };
  }

  setContentType(type: string) {
    this.setHeader('Content-Type', type);
  }

  setBody(result: unknown) {
    Object.assign(this.reply, json(this.reply.status, { result }, this.reply.headers));
  }

  setError({ status, message, detail }: ServiceError) {
    Object.assign(this.reply, json(status, envelope(message, detail)));
  }

  getStreamWriter() {
    return new RESTAPIResponseStream(this.reply);
  }
}
