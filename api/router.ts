import { SharelineError } from '@/engine/errors';
import type { PublicRoute, Route } from './route';
import { routes } from './routes';

// Those with the fewest parameters come first, so that a fixed word wins over a parameter.
const patterns = Object.entries<Route | PublicRoute>(routes)
  .sort(([a], [b]) => a.split(':').length - b.split(':').length)
  .map(([key, route]) => {
    const source = key.replace(' ', ' /api').replace(/:(\w+)/g, '(?<$1>[^/]+)');
    return { route, pattern: new RegExp(`^${source}$`) };
  });

export function findRoute(method: string, path: string) {
  const line = `${method === 'HEAD' ? 'GET' : method} ${path}`;
  for (const { route, pattern } of patterns) {
    const match = pattern.exec(line);
    if (!match) continue;
    const parameters = Object.entries(match.groups ?? {}).map(
      ([name, value]) => [name, decode(value)] as const,
    );
    return { route, parameters: Object.fromEntries(parameters) };
  }
  throw new SharelineError('not_found', `The API has no route ${line}.`);
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new SharelineError('invalid_input', `${segment} in the path is not URL-encoded text.`);
  }
}
