import { expect, test } from 'vitest';
import { searchOptions } from './search-options';

const options = [
  { value: 'u_old_incident', label: 'Old incident' },
  { value: 'incident_task', label: 'Incident Task' },
  { value: 'incident', label: 'Incident' },
  { value: 'sys_user', label: 'User' },
];
const search = (text) => searchOptions(options, text).map(({ value }) => value);

test('the exact name comes first, however many others contain it', () => {
  expect(search(' Incident ')).toEqual(['incident', 'incident_task', 'u_old_incident']);
});

test('every word must match, in any order', () => {
  expect(search('task inc')).toEqual(['incident_task']);
  expect(search('task user')).toEqual([]);
});
