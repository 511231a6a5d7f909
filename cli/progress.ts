import { MultiBar, Presets, type SingleBar } from 'cli-progress';
import type { Output } from '@/api/client';

export type Run = Output<'GET /runs/:id'>;

/** Shows how a run is going, on stderr. */
export interface Progress {
  show(run: Run, notice: string | null): void;
  end(): void;
}

const plainLineInterval = 5000;

export function count(number: number): string {
  return number.toLocaleString('en');
}

export function openProgress(): Progress {
  return process.stderr.isTTY ? bars() : plainLines();
}

function tally({ read, hidden, expected }: Pick<Run, 'read' | 'hidden' | 'expected'>): string {
  return expected === null ? count(read) : `${count(read + hidden)} of ${count(expected)}`;
}

function plainLines(): Progress {
  let lastNotice: string | null = null;
  let lastLineAt = performance.now();
  return {
    show(run, notice) {
      if (notice && notice !== lastNotice) console.error(notice);
      lastNotice = notice;
      if (notice || run.finished || performance.now() - lastLineAt < plainLineInterval) return;
      console.error(`${tally(run)} read`);
      lastLineAt = performance.now();
    },
    end() {},
  };
}

/** One bar for each table. */
function bars(): Progress {
  // With `linewrap` it cuts long lines itself, and leaves the terminal's mode alone.
  const display = new MultiBar({ linewrap: true, barsize: 30 }, Presets.shades_classic);
  const shown: SingleBar[] = [];
  let lastNotice: string | null = null;
  return {
    show(run, notice) {
      if (notice && notice !== lastNotice) {
        if (shown.length > 0) display.log(`${notice}\n`);
        else console.error(notice);
      }
      lastNotice = notice;
      run.tables.forEach((table, index) => {
        const format =
          table.expected === null
            ? `${' '.repeat(30)} {table}  {tally}`
            : '{bar} {table}  {tally}  {eta_formatted} left';
        const bar = (shown[index] ??= display.create(0, 0, {}, { format }));
        bar.setTotal(table.expected ?? 0);
        bar.update(table.read + table.hidden, { table: table.table, tally: tally(table) });
      });
    },
    end: () => display.stop(),
  };
}
