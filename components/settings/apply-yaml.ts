import { ApiError } from '@/api/client';
import { call } from '@/components/api/hooks';
import { ConfigFileError, type FileProblem, readConfigFile } from '@/engine/config/file';
import type { Problem } from '@/engine/errors';

/** Applies a file as `shareline apply` does, but with no variables: a browser has none. */
export async function applyYaml({ text, dryRun }: { text: string; dryRun: boolean }) {
  const file = readConfigFile(text);
  const inFile = (problems: Problem[]): FileProblem[] =>
    problems.map(({ path, message }) => ({ ...file.locate(path), message }));
  try {
    const { items, warnings } = await call('POST /config/apply', { config: file.config, dryRun });
    return { items, warnings: inFile(warnings), dryRun };
  } catch (error) {
    const located = error instanceof ApiError && error.problems.length > 0;
    throw located ? new ConfigFileError(inFile(error.problems)) : error;
  }
}
