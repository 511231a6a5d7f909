const withQuery = (path: string, query: Record<string, string | undefined>) => {
  const given = Object.entries(query).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
};

/** Forms that create things live under /new, since a thing may itself be named "new". */
export const paths = {
  signIn: (next: string) => withQuery('/sign-in', { next: next === '/' ? undefined : next }),
  newShare: '/new/share',
  share: (name: string) => `/shares/${encodeURIComponent(name)}`,
  editShare: (name: string) => `${paths.share(name)}/edit`,
  newConnection: '/new/connection',
  connection: (name: string) => `/connections/${encodeURIComponent(name)}`,
  editConnection: (name: string) => `${paths.connection(name)}/edit`,
  run: (id: number) => `/runs/${id}`,
  runs: (filter: { share?: string; status?: string }) => withQuery('/runs', filter),
  browse: (place: { connection?: string; table?: string; condition?: string }) =>
    withQuery('/browse', place),
};

export interface NamedPage {
  params: Promise<{ name: string }>;
}

/** Next hands a page its parameters still encoded. */
export async function nameOf({ params }: NamedPage): Promise<string> {
  return decodeURIComponent((await params).name);
}
