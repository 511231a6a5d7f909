/** Asks for the next item while the caller works on this one. */
export async function* readAhead<T>(items: AsyncIterable<T>): AsyncGenerator<T> {
  const iterator = items[Symbol.asyncIterator]();
  const ask = () => {
    const answer = iterator.next();
    // It is awaited only later, or never if the caller stops.
    answer.catch(() => {});
    return answer;
  };
  let pending = ask();
  try {
    for (let next = await pending; !next.done; next = await pending) {
      pending = ask();
      yield next.value;
    }
  } finally {
    await iterator.return?.();
  }
}
