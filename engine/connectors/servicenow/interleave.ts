/** Yields the items of all `sources` as they come, with at most `width` being worked on. */
export async function* interleave<Item>(
  sources: AsyncIterator<Item>[],
  width: number,
): AsyncGenerator<Item> {
  type Source = AsyncIterator<Item>;
  const unstarted = sources.toReversed();
  const pending = new Map<Source, Promise<[Source, IteratorResult<Item>]>>();
  const advance = (source: Source | undefined) => {
    if (!source) return;
    const next = source.next().then((step): [Source, IteratorResult<Item>] => [source, step]);
    // A failure is thrown by the race below, unless the reader has left by then.
    next.catch(() => {});
    pending.set(source, next);
  };

  for (let started = 0; started < width; started++) advance(unstarted.pop());
  while (pending.size > 0) {
    const [source, step] = await Promise.race(pending.values());
    pending.delete(source);
    if (!step.done) yield step.value;
    advance(step.done ? unstarted.pop() : source);
  }
}
