import { once } from 'node:events';
import { Service, type ServiceOptions } from './service';

/** All that a command has started. It is stopped last first, so nothing loses what it relies on. */
export class Stack {
  readonly #stops: (() => unknown)[] = [];

  /** @param signal Abandons whatever is still starting. */
  constructor(readonly signal?: AbortSignal) {}

  defer(stop: () => unknown): void {
    this.#stops.push(stop);
  }

  async start(options: ServiceOptions): Promise<void> {
    this.signal?.throwIfAborted();
    const service = new Service(options);
    this.defer(() => service.stop());
    await service.start(this.signal);
  }

  async stop(): Promise<void> {
    for (const stop of this.#stops.splice(0).reverse()) {
      try {
        await stop();
      } catch (error) {
        console.error(error);
      }
    }
  }
}

/** Starts things, and keeps them running until Ctrl-C, SIGTERM or the terminal's closing. */
export async function runUntilStopped(start: (stack: Stack) => Promise<void>): Promise<void> {
  const stopping = new AbortController();
  const stopped = once(stopping.signal, 'abort');
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort());
  // A closed terminal or pipe must not cut the orderly stop short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const stack = new Stack(stopping.signal);
  try {
    await start(stack);
    await stopped;
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
  } finally {
    if (stopping.signal.aborted) console.log('Stopping.');
    await stack.stop();
  }
}
