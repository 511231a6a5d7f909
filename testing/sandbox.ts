import { onTestFinished } from 'vitest';
import { startSandbox } from '@/sandbox';

export function basic({ username, password }) {
  return { authorization: `Basic ${btoa(`${username}:${password}`)}` };
}

/** A sandbox for the current test, with a bare client that owes nothing to the connector. */
export async function openSandbox(options = {}) {
  const sandbox = await startSandbox(options);
  onTestFinished(() => sandbox.close());

  function call(path, params = {}, { as = 'sync', headers, json, ...init } = {}) {
    return fetch(`${sandbox.url}/api/now/${path}?${new URLSearchParams(params)}`, {
      headers: {
        ...(as && basic(sandbox.credentials[as])),
        ...(json && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: json && JSON.stringify(json),
      ...init,
    });
  }
  const result = async (...args) => (await (await call(...args)).json()).result;
  return { ...sandbox, call, result };
}
