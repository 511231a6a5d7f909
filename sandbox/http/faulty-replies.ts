import type { FaultName } from '@/sandbox/faults';
import { envelope, html, json, type Reply } from './exchange';

const cancelled = 'Transaction cancelled: maximum execution time exceeded';
const timeout = envelope(cancelled, `${cancelled}. Check logs for error trace.`);

export const tooManyRequests = (headers?: Reply['headers']) =>
  json(429, envelope('Rate limit exceeded', 'Too many requests'), headers);

/** The answer to a request that a fault keeps from being executed. */
export function refusal(fault: FaultName, now: number, retryAfter = 1): Reply | undefined {
  switch (fault) {
    case 'rateLimit':
      return tooManyRequests({
        'Retry-After': String(retryAfter),
        'X-RateLimit-Limit': '1000',
        'X-RateLimit-Reset': String(now + retryAfter),
        'X-RateLimit-Rule': 'a0b1c2d3e4f5a0b1c2d3e4f5a0b1c2d3',
      });
    case 'rateLimitBare':
      return tooManyRequests();
    case 'empty202':
      return { status: 202 };
    case 'html502':
      return html(502, '<h1>502 Bad Gateway</h1>');
    case 'html503':
      return html(503, '<h1>503 Service Unavailable</h1>');
    case 'hibernation':
      return html(200, '<div class="instance-hibernating-page">This instance is asleep.</div>');
    default:
      return undefined;
  }
}

/** What a fault makes of the reply to a request that was executed. A write has committed. */
export function spoil(fault: FaultName, reply: Reply): Reply {
  const opening = () => `{"result":[${reply.firstHalf?.() ?? ''}`;
  const error = JSON.stringify(timeout).slice(1);
  const bytes = () => Buffer.from(reply.body ?? '');
  switch (fault) {
    case 'timeoutError':
      return { ...json(500, timeout), size: reply.size };
    case 'timeoutPartial':
      return { ...reply, body: `${opening()}${reply.size?.rows ? ',' : ''}""],${error}` };
    case 'timeoutMalformed':
      return { ...reply, body: `${opening()}{${error}` };
    case 'timeoutCutOff':
      return { ...reply, body: opening() };
    case 'nullBody':
      return json(200, null);
    case 'emptyArrayBody':
      return json(200, []);
    case 'dropConnection':
      return { ...reply, hangUp: true };
    case 'corruptDownload':
      return { ...reply, body: bytes().map((byte, at) => (at ? byte : ~byte)) as Buffer };
    case 'truncatedDownload':
      return { ...reply, body: bytes().subarray(0, bytes().length >> 1) };
    default:
      return reply;
  }
}
