import { expect, test } from 'vitest';
import { returnAddress } from './return-address';

const origin = 'http://localhost:3000';

test('signing in returns to the page that was asked for', () => {
  expect(returnAddress('/runs?share=Open+tickets', origin)).toBe(
    `${origin}/runs?share=Open+tickets`,
  );
});

test.each([null, 'https://example.com', '//example.com', '/\\example.com', 'javascript:1', '//'])(
  '%s leads to the overview instead',
  (next) => expect(returnAddress(next, origin)).toBe(`${origin}/`),
);
