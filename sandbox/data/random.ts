/** Scrambles two integers into an unsigned 32-bit one, so that row n needs no state from n - 1. */
export function mix(n: number, salt: number): number {
  let x = Math.imul(n ^ salt, 0x9e3779b1) + salt;
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}

export function saltOf(name: string, seed = 0): number {
  let salt = seed;
  for (let at = 0; at < name.length; at++) salt = mix(name.charCodeAt(at), salt);
  return salt | 0;
}

/** A repeatable stream of numbers from 0 up to 1. */
export function randomStream(name: string, seed: number): () => number {
  const salt = saltOf(name, seed);
  let drawn = 0;
  return () => mix(drawn++, salt) / 2 ** 32;
}

/** The item that a whole number of any size lands on. */
export const cycle = <Item>(items: readonly Item[], n: number) => items[n % items.length] as Item;
