import { expect, test } from 'vitest';
import { readIds, showIds } from './ids-text';

test('ids may be pasted by the line or with commas', () => {
  expect(readIds('a\r\n b ,c\n\n"d"\n', 1)).toEqual(['a', 'b', 'c', 'd']);
});

test('a composite id is a line, as a spreadsheet or a CSV file has it', () => {
  expect(readIds('1\t2\n3, 4\n', 2)).toEqual([
    ['1', '2'],
    ['3', '4'],
  ]);
});

test('ids that hold a separator survive editing', () => {
  const ids = ['Smith, J', 'say "hi"', ' padded'];
  expect(readIds(showIds(ids), 1)).toEqual(ids);
  expect(readIds(showIds([ids]), 3)).toEqual([ids]);
});
