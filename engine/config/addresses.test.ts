import { expect, test } from 'vitest';
import { instanceUrlSchema, postgresAddress, postgresUrlSchema, proxyUrlSchema } from './addresses';

test.each([
  [' https://ACME.service-now.com/ ', 'https://acme.service-now.com'],
  ['https://acme.service-now.com/now/nav/ui/home?x=1#y', 'https://acme.service-now.com'],
  ['acme.service-now.com/incident_list.do', 'https://acme.service-now.com'],
  ['localhost:8443', 'https://localhost:8443'],
  ['http://127.0.0.1:8080/', 'http://127.0.0.1:8080'],
  ['http://[::1]:8080', 'http://[::1]:8080'],
])('the instance address %j means %s', (typed, meant) => {
  expect(instanceUrlSchema.parse(typed)).toBe(meant);
});

test.each([
  ['http://acme.service-now.com', /Use https/],
  ['http://127.0.0.1.example.com', /Use https/],
  ['https://sync:hunter2@acme.service-now.com', /own fields/],
  ['ftp://acme.service-now.com', /such as/],
  ['https//acme.service-now.com', /such as/],
  ['not an address', /such as/],
  ['', /such as/],
])('the instance address %j is refused', (typed, message) => {
  expect(instanceUrlSchema.safeParse(typed).error.issues).toMatchObject([
    { message: expect.stringMatching(message) },
  ]);
});

test('a proxy may be plain http, but holds no credentials', () => {
  expect(proxyUrlSchema.parse('proxy.example.com:8080')).toBe('http://proxy.example.com:8080');
  expect(proxyUrlSchema.safeParse('me:hunter2@proxy.example.com').success).toBe(false);
});

test.each([
  ['postgres://me:hunter2@db:5432/app', 'postgres://me@db:5432/app'],
  ['postgresql://me:hun@ter2@db/app?sslmode=require', 'postgres://me@db/app'],
  ['postgres://db/app?user=me@corp&password=hunter2', 'postgres://db/app?user=me@corp'],
  [
    'postgres://me:hunter2@/app?host=/run/postgresql',
    'postgres://me@localhost/app?host=/run/postgresql',
  ],
])('%s is shown as %s', (url, shown) => {
  expect(postgresAddress(postgresUrlSchema.parse(url))).toBe(shown);
});

test.each([
  'postgres://me:12/hunter2@db/app',
  'postgres://me:12#hunter2@db/app',
  'postgres://me:12?hunter2@db/app',
  'postgres://me:12?a=hunter2@db/app',
  'host=db password=hunter2',
  'mysql://me:hunter2@db/app',
])('%s is refused, since its password cannot be told apart', (url) => {
  expect(postgresUrlSchema.safeParse(url).success).toBe(false);
  expect(postgresAddress(url)).toBe('');
});
