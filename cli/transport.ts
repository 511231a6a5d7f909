import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { type Call, createClient } from '@/api/client';

/** As much of `fetch` as the API client uses. Node's own takes longer to load than a small run does. */
async function send(url: string, { method, headers, body, signal }: RequestInit) {
  const { request } = process.getBuiltinModule(/^https/i.test(url) ? 'node:https' : 'node:http');
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = {
      method,
      headers: headers as Record<string, string>,
      signal: signal ?? undefined,
    };
    request(url, options, resolve).on('error', reject).end(body);
  });
  const status = response.statusCode ?? 0;
  return { status, ok: status < 300, json: () => json(response) };
}

export function connect(server: { url: string; token?: string }): Call {
  return createClient({ ...server, fetch: send });
}
