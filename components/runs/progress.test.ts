import { expect, test } from 'vitest';
import { paceOf, withSample } from './progress';

const observe = (...points) =>
  points.map(([seconds, settled]) => ({ at: seconds * 1000, settled })).reduce(withSample, []);

test('time left follows from the rate and the total', () => {
  expect(paceOf(observe([0, 100], [2, 300]), 1300)).toEqual({
    perSecond: 100,
    millisecondsLeft: 10_000,
  });
});

test('a fast start is forgotten once the source slows down', () => {
  expect(paceOf(observe([0, 0], [20, 9000], [40, 9200]), 10_000).perSecond).toBe(10);
});

test.each([
  ['one sample', observe([0, 100]), 1000],
  ['no total', observe([0, 0], [1, 10]), null],
  ['no movement', observe([0, 10], [5, 10]), 1000],
  ['a total that was passed', observe([0, 0], [1, 1200]), 1000],
  ['counts that a retry took back', observe([0, 500], [1, 400]), 1000],
])('there is no estimate with %s', (_, samples, expected) => {
  expect(paceOf(samples, expected).millisecondsLeft).toBeUndefined();
});
