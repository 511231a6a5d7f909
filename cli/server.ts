import type { Call } from '@/api/client';
import { SharelineError } from '@/engine/errors';
import { readLocalServer } from './data-dir';
import { connect } from './transport';

export interface ServerOptions {
  dataDir: string;
  url?: string;
  token?: string;
}

/** The API of the server at `url`, or else of the one that is running from the data folder. */
export function findServer({ dataDir, url, token }: ServerOptions): Call {
  if (url === undefined) return connect(readLocalServer(dataDir));
  if (!/^https?:\/\/[^@?#]+$/i.test(url) || !URL.canParse(url)) {
    throw new SharelineError('invalid_input', '--url is not the address of a server.', {
      remedy: 'Give it in full, as in https://shareline.example.com.',
    });
  }
  if (!token) {
    throw new SharelineError('not_signed_in', `An API token is needed for ${url}.`, {
      remedy: 'Create one in the console, and give it in SHARELINE_TOKEN or with --token.',
    });
  }
  return connect({ url, token: token.trim() });
}
