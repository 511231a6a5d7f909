import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import {
  type Call,
  Failure,
  json,
  parseJsonBody,
  type Reply,
  toReply,
  wrongMethod,
} from './exchange';

const batchSchema = z.object({
  batch_request_id: z.coerce.string(),
  rest_requests: z.array(
    z.object({
      id: z.coerce.string(),
      method: z.string(),
      url: z.string(),
      headers: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
      body: z.string().default(''),
    }),
  ),
});

/** Runs the requests one after another, as the batch's own account. It is not atomic. */
export async function batchApi(call: Call, dispatch: (call: Call) => Promise<Reply>) {
  if (call.method !== 'POST') throw wrongMethod(call);
  const { data: batch, error } = batchSchema.safeParse(parseJsonBody(call));
  if (!batch) throw new Failure(400, 'Invalid batch request', z.prettifyError(error));

  const size = { rows: 0, values: 0 };
  const serviced_requests = [];
  for (const { id, method, url, headers, body } of batch.rest_requests) {
    const started = Date.now();
    const { pathname: path, searchParams: params } = new URL(url, call.origin);
    const reply = await dispatch({
      ...call,
      method,
      path,
      params,
      headers: Object.fromEntries(headers.map(({ name, value }) => [name.toLowerCase(), value])),
      body: Buffer.from(body, 'base64'),
    }).catch(toReply);
    size.rows += reply.size?.rows ?? 0;
    size.values += reply.size?.values ?? 0;
    serviced_requests.push({
      id,
      status_code: reply.status,
      status_text: STATUS_CODES[reply.status],
      headers: Object.entries(reply.headers ?? {}).map(([name, value]) => ({ name, value })),
      body: Buffer.from(reply.body ?? '').toString('base64'),
      execution_time: Date.now() - started,
    });
  }
  const { batch_request_id } = batch;
  return { ...json(200, { batch_request_id, serviced_requests, unserviced_requests: [] }), size };
}
