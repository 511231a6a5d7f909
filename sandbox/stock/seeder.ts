import type { Instance } from '@/sandbox/data/instance';
import { cycle, mix, saltOf } from '@/sandbox/data/random';
import type { Generator } from '@/sandbox/data/table';
import { day, stamp } from '@/sandbox/data/time';

export type Generators = Record<string, Generator>;

const quads = Array.from({ length: 0x10000 }, (_, n) => n.toString(16).padStart(4, '0'));
const hex = (n: number) => `${quads[n >>> 16]}${quads[n & 0xffff]}`;

/** Being prime, it visits every position of any smaller table once. */
const stride = 15_485_863;
const history = 400 * day;

/** Makes the generators for one table: each is a pure function of the row's number. */
export class Seeder {
  private readonly salt: number;
  private targets?: string[];

  constructor(
    private readonly instance: Instance,
    readonly table: string,
    readonly count: number,
    private readonly origin: { seed: number; seededAt: number },
  ) {
    this.salt = saltOf(table, origin.seed);
  }

  /** Ids rise with the row's number and spread evenly over the key space. */
  readonly id: Generator = (n) => {
    const lead = hex(Math.floor((n / this.count) * 2 ** 32));
    const tail = `${hex(mix(n, this.salt))}${hex(mix(n, this.salt + 1))}${hex(this.salt)}`;
    return n % 499 === 77 ? (lead + tail).toUpperCase() : lead + tail;
  };

  /** The row's place in order of creation, which has nothing to do with key order. */
  readonly ordinal = (n: number) => (n * stride) % this.count;

  /** The newest tenth of the rows are recent. */
  readonly isRecent = (n: number) => this.ordinal(n) >= this.count * 0.9;

  readonly created = (n: number) =>
    this.origin.seededAt - day - Math.floor(history * (1 - (this.ordinal(n) + 1) / this.count));

  /** One row in twenty was last touched by a mass update, all in the same second. */
  readonly updated = (n: number) =>
    n % 20 === 3
      ? this.origin.seededAt - 7200
      : this.created(n) + 600 + (mix(n, this.salt + 2) % (20 * 3600));

  /** Whole numbers below a limit. The same name gives the same numbers. */
  number(name: string, limit: number): (n: number) => number {
    const salt = saltOf(name, this.salt);
    // The shift keeps the division in integers, which is several times faster.
    return (n) => (mix(n, salt) % (limit >>> 0)) | 0;
  }

  pick(name: string, items: readonly string[]): Generator {
    const at = this.number(name, items.length);
    return (n) => items[at(n)] as string;
  }

  /** Empty in all but a percentage of the rows. */
  sometimes(name: string, percent: number, generate: Generator): Generator {
    const roll = this.number(`${name}?`, 100);
    return (n) => (roll(n) < percent ? generate(n) : '');
  }

  flag(name: string, percent: number): Generator {
    return this.sometimes(name, percent, () => 'true');
  }

  integer(name: string, limit: number): Generator {
    const number = this.number(name, limit);
    return (n) => String(number(n));
  }

  decimal(name: string, limit: number): Generator {
    const hundredths = this.number(name, limit * 100);
    return (n) => String(hundredths(n) / 100);
  }

  after(seconds: number): Generator {
    return (n) => stamp(this.created(n) + seconds);
  }

  date(days: number): Generator {
    return (n) => stamp(this.created(n) + days * day).slice(0, 10);
  }

  /** A duration or a time of day: both are offsets from the epoch. */
  span(name: string, limit: number): Generator {
    const seconds = this.number(name, limit);
    return (n) => stamp(seconds(n));
  }

  inTurn(items: readonly string[]): Generator {
    return (n) => cycle(items, n);
  }

  /** A reference into another seeded table, filled in a percentage of the rows. */
  link(name: string, target: Seeder, percent = 100): Generator {
    target.targets ??= Array.from({ length: target.count }, (_, n) => target.id(n));
    return this.sometimes(name, percent, this.pick(name, target.targets));
  }

  fill(generators: Generators): void {
    this.instance.table(this.table).seed(this.count, {
      sys_id: this.id,
      sys_class_name: () => this.table,
      sys_created_on: this.after(0),
      sys_created_by: this.pick('creator', ['admin', 'itil', 'system', 'guest']),
      sys_updated_on: (n) => stamp(this.updated(n)),
      sys_updated_by: this.pick('updater', ['admin', 'itil', 'system']),
      sys_mod_count: this.integer('updates', 20),
      sys_domain: () => 'global',
      sys_domain_path: () => '/',
      ...generators,
    });
  }
}

export type SeederFactory = (table: string, count: number) => Seeder;
