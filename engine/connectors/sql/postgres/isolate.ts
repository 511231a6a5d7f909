import type { Row } from '@/engine/data/batch';
import { tableWideClasses } from './errors';
import { literal, unstorable } from './names';
import type { Session } from './session';
import { stageTable, type Stage } from './stage';

const rawTable = 'pg_temp.shareline_raw';
const faultTable = 'pg_temp.shareline_fault';

/** A row may point at one later in its batch, so those that miss their parent get further turns. */
const maxPasses = 10;

const rethrowTableWide = `IF left(SQLSTATE, 2) IN (${tableWideClasses.map(literal).join(', ')})
  THEN RAISE; END IF;`;

/** Gives each cell its type. Causes leave the value out, so that like failures read alike. */
function stageEachRow(stage: Stage): string {
  const names = stage.columns.map(({ stored }) => literal(stored.name)).join(', ');
  const assignments = stage.columns.map(
    ({ slot }, index) => `place := ${index + 1}; typed.${slot} := cells[place];`,
  );
  return `FOR item IN SELECT * FROM ${rawTable} ORDER BY position LOOP
    BEGIN
      place := NULL;
      cells := ARRAY(SELECT json_array_elements_text(convert_from(item.json, 'UTF8')::json));
      typed.position := item.position;
      ${assignments.join('\n')}
      place := NULL;
      INSERT INTO ${stageTable} VALUES (typed.*);
    EXCEPTION WHEN OTHERS THEN
      ${rethrowTableWide}
      INSERT INTO ${faultTable} VALUES (item.position, SQLSTATE, CASE
        WHEN SQLSTATE = '23505' THEN 'An earlier record in the batch has the same key'
        WHEN place IS NULL THEN 'PostgreSQL says: ' || SQLERRM
        ELSE format('Column %s cannot hold its value: %s', (ARRAY[${names}])[place],
          replace(SQLERRM, '"' || cells[place] || '"', '"..."')) END);
    END;
  END LOOP;`;
}

function mergeEachRow(stage: Stage): string {
  return `FOR pass IN 1..${maxPasses} LOOP
    progress := false;
    FOR item IN SELECT ctid, position FROM ${stageTable} s
      WHERE pass = 1 OR position IN (SELECT position FROM ${faultTable} WHERE state = '23503')
      ORDER BY position
    LOOP
      DELETE FROM ${faultTable} WHERE position = item.position;
      BEGIN
        ${stage.merge('s.ctid = item.ctid').join(';\n')};
        progress := true;
      EXCEPTION WHEN OTHERS THEN
        ${rethrowTableWide}
        INSERT INTO ${faultTable} VALUES (item.position, SQLSTATE, 'PostgreSQL says: ' || SQLERRM);
      END;
    END LOOP;
    EXIT WHEN NOT progress;
  END LOOP;
  DELETE FROM ${stageTable} WHERE position IN (SELECT position FROM ${faultTable});`;
}

function program(stage: Stage): string {
  return `#variable_conflict use_column
  DECLARE item record; typed ${stageTable}%ROWTYPE; cells text[]; place integer; progress boolean;
  BEGIN
    ${stageEachRow(stage)}
    BEGIN
      ${stage.merge().join(';\n')};
    EXCEPTION WHEN OTHERS THEN
      ${rethrowTableWide}
      ${mergeEachRow(stage)}
    END;
  END`;
}

function unstorableCause(stage: Stage, row: Row): string | undefined {
  const index = row.findIndex((cell) => cell && unstorable.test(cell));
  if (index < 0) return undefined;
  const character = row[index]?.includes('\0') ? 'a NUL character' : 'half of a surrogate pair';
  return `Column ${stage.columns[index]?.column.name} has ${character}, which PostgreSQL cannot store.`;
}

/**
 * Merges rows of which some are bad, and returns the cause for each of those by its position. The
 * loop runs in the server, so it takes two round trips however many rows fail.
 */
export async function mergeIsolating(
  session: Session,
  stage: Stage,
  rows: Row[],
): Promise<Map<number, string>> {
  const causes = new Map<number, string>();
  const lines = rows.map((row, position) => {
    const cause = unstorableCause(stage, row);
    if (cause) causes.set(position, cause);
    // As bytes, even a character that the database's encoding lacks gets as far as its own turn.
    return cause ? '' : `${position}\t\\\\x${Buffer.from(JSON.stringify(row)).toString('hex')}\n`;
  });
  await session.copyIn(
    [
      stage.create(),
      `CREATE TEMP TABLE ${faultTable} (position integer PRIMARY KEY, state text, cause text)`,
      `CREATE TEMP TABLE ${rawTable} (position integer, json bytea)`,
      `COPY ${rawTable} FROM STDIN`,
    ],
    Buffer.from(lines.join('')),
  );
  const [, faults] = await session.run(
    `DO ${literal(program(stage))}`,
    `SELECT position, cause FROM ${faultTable}`,
    `DROP TABLE ${rawTable}, ${faultTable}`,
  );
  for (const { position, cause } of faults?.rows as { position: number; cause: string }[]) {
    causes.set(position, `${cause}.`);
  }
  return causes;
}
