/**
 * A condition for one key. Undefined if a value would be read as something else, since encoded
 * queries have no way to quote.
 */
export function conditionOnKey(columns: string[], key: string[]): string | undefined {
  const isPlain = (value: string) =>
    value === value.trim() && !/^$|^NULL$|^[=<>!]|^javascript:|[\^\r\n]|%5E/i.test(value);
  return key.every(isPlain)
    ? columns.map((column, index) => `${column}=${key[index]}`).join('^')
    : undefined;
}
