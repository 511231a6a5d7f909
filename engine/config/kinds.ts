import { SharelineError } from '@/engine/errors';

export type Kind = 'connection' | 'queue' | 'share';

export function notFound(kind: Kind, name: string): never {
  throw new SharelineError('not_found', `There is no ${kind} named "${name}".`);
}
