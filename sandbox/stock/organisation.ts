import { accounts } from '@/sandbox/data/access';
import { cycle } from '@/sandbox/data/random';
import { day } from '@/sandbox/data/time';
import type { Generators, Seeder, SeederFactory } from './seeder';
import { cities, companies, firstNames, groups, lastNames, services } from './words';

export type Organisation = ReturnType<typeof seedOrganisation>;

/** Companies, places, people and the CMDB: what tasks refer to. */
export function seedOrganisation(seeder: SeederFactory, timeZone: string) {
  const company = seeder('core_company', companies.length);
  company.fill({
    name: company.inTurn(companies),
    website: (n) => `https://company${n}.example.com/`,
    customer: company.flag('customer', 60),
    vendor: company.flag('vendor', 40),
    num_employees: company.integer('employees', 20_000),
    revenue_per_year: company.decimal('revenue', 9_000_000),
    fiscal_year: company.date(0),
  });

  const location = seeder('cmn_location', cities.length);
  location.fill({
    name: (n) => `${cycle(cities, n).city} office`,
    city: (n) => cycle(cities, n).city,
    country: (n) => cycle(cities, n).country,
    latitude: (n) => cycle(cities, n).latitude,
    longitude: (n) => cycle(cities, n).longitude,
    company: location.link('company', company),
  });

  const user = seeder('sys_user', firstNames.length * lastNames.length);
  const userName = (n: number) => accounts[n] ?? `user${n}`;
  user.fill({
    user_name: userName,
    name: (n) => `${cycle(firstNames, n)} ${cycle(lastNames, n)}`,
    first_name: user.inTurn(firstNames),
    last_name: user.inTurn(lastNames),
    email: (n) => `${userName(n)}@example.com`,
    phone: user.sometimes('phone', 70, (n) => `+1 303 555 0${100 + n}`),
    title: user.pick('title', ['Analyst', 'Engineer', 'Accountant', 'Director', '']),
    active: (n) => String(n % 13 !== 12),
    vip: user.flag('vip', 10),
    time_zone: (n) => (n < accounts.length ? timeZone : ''),
    last_login: user.date(1),
    user_password: () => '********',
    manager: user.link('manager', user, 80),
    company: user.link('company', company, 90),
    location: user.link('location', location, 90),
  });

  const group = seeder('sys_user_group', groups.length);
  group.fill({
    name: group.inTurn(groups),
    description: (n) => `The ${cycle(groups, n)} team`,
    email: (n) => `team${n}@example.com`,
    active: () => 'true',
    manager: group.link('manager', user, 80),
    parent: (n) => (n % 2 ? group.id(0) : ''),
  });

  const member = seeder('sys_user_grmember', user.count);
  member.fill({ user: user.id, group: member.link('group', group) });

  const people = { company, location, user, group };
  return { ...people, ...seedCmdb(seeder, people) };
}

function seedCmdb(
  seeder: SeederFactory,
  { company, location, user, group }: Record<'company' | 'location' | 'user' | 'group', Seeder>,
) {
  // Each class reads only the generators for the fields that it has.
  const fill = (table: string, count: number, prefix: string, own: Generators = {}) => {
    const item = seeder(table, count);
    const name = (n: number) => `${prefix}-${String(n + 1).padStart(3, '0')}`;
    item.fill({
      name,
      serial_number: (n) => item.id(n).slice(8, 18).toUpperCase(),
      ip_address: (n) => `192.0.2.${n + 1}`,
      operational_status: item.pick('status', ['1', '1', '1', '2', '6']),
      cost: item.sometimes('cost', 80, item.decimal('cost', 9000)),
      purchase_date: item.date(-30),
      last_discovered: item.after(3600),
      owned_by: item.link('owner', user, 80),
      support_group: item.link('group', group, 80),
      company: item.link('company', company),
      location: item.link('location', location, 90),
      used_for: () => 'production',
      price_unit: () => 'per user',
      u_price: item.decimal('price', 40),
      os: item.pick('os', prefix === 'lnx' ? ['Linux'] : ['Windows', 'macOS']),
      ram: item.pick('ram', ['8192', '16384', '65536']),
      disk_space: item.decimal('disk', 4000),
      virtual: item.flag('virtual', 40),
      u_replacement_cost: item.sometimes('replacement', 70, () => '1299.9875'),
      host_name: (n) => `${name(n)}.example.com`,
      u_bytes_served: (n) => String(2n ** 62n + BigInt(n)),
      u_backup_time: item.span('backup', day),
      u_console_password: () => '********',
      kernel_release: item.pick('kernel', ['5.15.0', '6.1.0']),
      ...own,
    });
    return item;
  };
  fill('cmdb_ci', 5, 'printer');
  fill('cmdb_ci_computer', 40, 'laptop');
  fill('cmdb_ci_server', 15, 'srv');
  return {
    server: fill('cmdb_ci_linux_server', 20, 'lnx'),
    service: fill('cmdb_ci_service', services.length, 'svc', { name: (n) => cycle(services, n) }),
  };
}
