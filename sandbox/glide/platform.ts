import { createHash } from 'node:crypto';
import { contentOf } from '@/sandbox/data/files';
import type { Instance } from '@/sandbox/data/instance';
import type { Table } from '@/sandbox/data/table';
import { type Globals, Scriptable } from './realm';
import { GlideRecord } from './record';

class GlideSystem extends Scriptable {
  constructor(
    private readonly instance: Instance,
    private readonly user: string,
  ) {
    super();
  }

  getProperty(name: string, fallback: unknown = null) {
    return this.instance.table('sys_properties').lookUp('name', name)[0]?.get('value') ?? fallback;
  }

  getUserName() {
    return this.user;
  }

  getUserID() {
    return this.instance.table('sys_user').lookUp('user_name', this.user)[0]?.id ?? '';
  }

  /** An admin has every role. */
  hasRole(name: string) {
    const [role] = this.instance.table('sys_user_role').lookUp('name', name);
    const grants = this.instance.table('sys_user_has_role').lookUp('user', this.getUserID());
    return this.user === 'admin' || grants.some((grant) => grant.get('role') === role?.id);
  }

  /** The sandbox keeps no system log. */
  logWarning() {}
}

/** A Java list, which is no array. */
class ArrayList extends Scriptable {
  constructor(private readonly items: string[]) {
    super();
  }

  size() {
    return this.items.length;
  }

  get(index: number) {
    return this.items[index];
  }
}

const withDescendants = (table: Table): string[] => [
  table.name,
  ...table.children.flatMap(withDescendants),
];

class TableUtils extends Scriptable {
  constructor(private readonly table: Table) {
    super();
  }

  getTables() {
    return new ArrayList(this.table.lineage.map(({ name }) => name));
  }

  getAllExtensions() {
    return new ArrayList(withDescendants(this.table));
  }
}

export class GlideScriptableInputStream extends Scriptable {
  constructor(readonly bytes: Buffer) {
    super();
  }
}

class GlideSysAttachment extends Scriptable {
  constructor(private readonly instance: Instance) {
    super();
  }

  getContentStream(id: string) {
    return new GlideScriptableInputStream(contentOf(this.instance, id));
  }
}

const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');

/** Its hex digits are upper case. */
class GlideDigest extends Scriptable {
  getSHA256Hex(text: string) {
    return sha256(text).toUpperCase();
  }

  getSHA256HexFromInputStream({ bytes }: GlideScriptableInputStream) {
    return sha256(bytes).toUpperCase();
  }
}

/** What any script finds in its global scope when it runs as `user`. */
export function platformGlobals(instance: Instance, user: string): Globals {
  const includes = instance
    .table('sys_script_include')
    .rows.filter((row) => row.get('active') === 'true');
  return {
    classes: {
      GlideRecord: (table: string) => new GlideRecord(instance, user, table),
      TableUtils: (table: string) => new TableUtils(instance.table(table)),
      GlideSysAttachment: () => new GlideSysAttachment(instance),
      GlideDigest: () => new GlideDigest(),
    },
    values: { gs: new GlideSystem(instance, user) },
    includes: new Map(includes.map((row) => [row.get('name'), row.get('script')])),
  };
}
