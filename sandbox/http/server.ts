import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { control, controlPath } from './control';
import { html, type Reply, toReply } from './exchange';
import type { Gateway } from './gateway';

const longestUrl = 8192;
const largestBody = 256 * 2 ** 20;

export async function listen(gateway: Gateway, port: number) {
  // Node's own header limit would answer 431 before the instance's 414.
  const server = createServer({ maxHeaderSize: 2 ** 20, keepAliveTimeout: 70_000 });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  server.on('request', (request, response) => {
    answer(gateway, request, url)
      .catch(toReply)
      .then((reply) => send(reply, request, response, gateway.instance.seconds()))
      .catch(() => response.destroy());
  });
  return {
    url,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

async function answer(gateway: Gateway, incoming: IncomingMessage, origin: string): Promise<Reply> {
  const { method = 'GET', url = '/', headers } = incoming;
  if (url.length > longestUrl) return html(414, '<h1>414 Request-URI Too Large</h1>');
  if (Number(headers['content-length']) > largestBody) {
    return html(413, '<h1>413 Request Entity Too Large</h1>');
  }
  const { pathname: path, searchParams: params } = new URL(origin + url);
  const request = { method, path, params, headers, body: await buffer(incoming) };
  if (path.startsWith(controlPath)) return control(gateway, request);
  if (path.startsWith('/api/') || path === '/oauth_token.do') return gateway.serve(request, origin);
  return html(200, '<h1>Sign in</h1><p>This sandbox instance has only a REST API.</p>');
}

async function send(reply: Reply, request: IncomingMessage, response: ServerResponse, now: number) {
  let body = typeof reply.body === 'string' ? Buffer.from(reply.body) : reply.body;
  if (body?.length && request.headers['accept-encoding']?.includes('gzip')) {
    body = await promisify(gzip)(body, { level: 1, chunkSize: 2 ** 18 });
    response.setHeader('Content-Encoding', 'gzip');
  }
  response.writeHead(reply.status, {
    Date: new Date(now * 1000).toUTCString(),
    'X-Transaction-ID': randomBytes(6).toString('hex'),
    ...reply.headers,
  });
  if (!reply.hangUp) response.end(body);
  else if (body?.length)
    response.write(body.subarray(0, body.length >> 1), () => response.destroy());
  else response.destroy();
}
