import './build.js';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

// Runs both test runners, whatever becomes of the first, and ends with their joint count.

const reports = mkdtempSync(path.join(tmpdir(), 'shareline-reports-'));
const report = path.join(reports, 'report.json');

function runSuite(runner, args, count) {
  rmSync(report, { force: true });
  const { status } = spawnSync(`node_modules/.bin/${runner}`, args, {
    stdio: 'inherit',
    env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report },
  });
  try {
    const counts = count(JSON.parse(readFileSync(report, 'utf8')));
    // A runner can fail outside any test, as when a file does not load.
    return { ...counts, failed: Math.max(counts.failed, status === 0 ? 0 : 1) };
  } catch (error) {
    console.error(`${runner} left no report: ${error.message}`);
    return { passed: 0, failed: 1, skipped: 0 };
  }
}

const suites = [
  runSuite(
    'vitest',
    ['run', '--reporter=default', '--reporter=json', `--outputFile.json=${report}`],
    (run) => ({
      passed: run.numPassedTests,
      failed: run.numFailedTests,
      skipped: run.numPendingTests + run.numTodoTests,
    }),
  ),
  runSuite('playwright', ['test', '--reporter=list,json'], ({ stats }) => ({
    passed: stats.expected,
    failed: stats.unexpected + stats.flaky,
    skipped: stats.skipped,
  })),
];
rmSync(reports, { recursive: true });

const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map((outcome) =>
  suites.reduce((sum, suite) => sum + suite[outcome], 0),
);
console.log(`\n${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed ? 1 : 0;
