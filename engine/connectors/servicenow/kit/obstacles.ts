import type { Coverage, Obstacle } from '@/engine/connectors/purger';
import { conditionsFor } from '@/engine/connectors/servicenow/among';
import { keyColumns, keysetQuery } from '@/engine/connectors/servicenow/keyset';
import { isProtected } from '@/engine/connectors/servicenow/protected-tables';
import { systemTable } from '@/engine/connectors/servicenow/records';
import { instanceRelations } from '@/engine/plan/related-streams';
import type { Kit } from './kit';

const RECORDS_PER_REQUEST = 200;
const EXAMPLES = 5;

interface Survey {
  /** How many rows hang on the records and are not kept, by `table.field`. */
  links: Record<string, number>;
  /** The ids of the rows that hold a value which could not be restored, by cause. */
  values: Record<string, string[]>;
  /** The last record that was looked at, unless there are no more. */
  last?: string;
}

const HISTORY_WORDS = {
  journals: 'journal entries',
  audit: 'audit rows',
  attachments: 'attachments',
};

export function tablesOf({ selection, branches }: Coverage): string[] {
  return [selection.table.name, ...branches.map(({ table }) => table.name)];
}

/** For rows that hang on a record through `link`, which is `table.field`. */
export function linkObstacle(link: string): Obstacle {
  const relation = instanceRelations.find(({ table, column }) => link === `${table}.${column}`);
  if (relation) {
    const { option } = relation;
    return {
      cause: `The archive lacks the records’ ${HISTORY_WORDS[option]}.`,
      remedy: `Include ${HISTORY_WORDS[option]} in the archive.`,
      include: { option },
    };
  }
  const cause = `Rows hang on the records through ${link}, and the archive lacks them.`;
  const [name = ''] = link.split('.');
  if (isProtected({ ...systemTable(name), label: name, bareName: name, ancestors: [] })) {
    return {
      cause,
      remedy: `The kit never serves ${name}. Remove those rows on the instance, or leave their records out of the condition.`,
    };
  }
  return {
    cause,
    remedy: `Add ${link} to the archive’s dependants, and its table to the kit’s tables.`,
    include: { dependant: link },
  };
}

async function* surveys(kit: Kit, { selection, branches }: Coverage): AsyncGenerator<Survey> {
  const { table, range = {} } = selection;
  const job = {
    table: table.name,
    branches: branches.map(({ table, columns: [field], role }) => ({
      table: table.name,
      field,
      role,
    })),
  };
  let limit = RECORDS_PER_REQUEST;
  const shrink = () => limit > 1 && Boolean((limit = Math.ceil(limit / 2)));
  for (const condition of conditionsFor(selection, [])) {
    let { after } = range;
    do {
      const query = keysetQuery(condition, keyColumns(table), { ...range, after });
      const survey = await kit.post<Survey>('survey', () => ({ ...job, query, limit }), { shrink });
      yield survey;
      after = survey.last === undefined ? undefined : [survey.last];
    } while (after);
  }
}

export async function findObstacles(kit: Kit, coverage: Coverage): Promise<Obstacle[]> {
  const links = new Map<string, number>();
  const values = new Map<string, { rows: number; examples: string[] }>();
  for await (const survey of surveys(kit, coverage)) {
    for (const [link, rows] of Object.entries(survey.links))
      links.set(link, (links.get(link) ?? 0) + rows);
    for (const [cause, ids] of Object.entries(survey.values)) {
      const { rows = 0, examples = [] } = values.get(cause) ?? {};
      values.set(cause, {
        rows: rows + ids.length,
        examples: [...examples, ...ids].slice(0, EXAMPLES),
      });
    }
  }
  return [
    ...[...links].map(([link, rows]) => ({ ...linkObstacle(link), rows })),
    ...[...values].map(([cause, { rows, examples }]) => ({
      cause,
      remedy: `Change the value, or leave its record out of the condition. See sys_id ${examples.join(', ')}.`,
      rows,
    })),
  ];
}
