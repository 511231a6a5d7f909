function withQuery(path: string, query: Record<string, string | string[] | undefined>): string {
  const given = Object.entries(query).flatMap(([name, values = []]) =>
    [values]
      .flat()
      .filter(Boolean)
      .map((value) => [name, value]),
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

/** What the row browser shows. `key` and `timeZone` mean what they do in a share. */
export type BrowsePlace = Record<'connection' | 'table' | 'condition' | 'timeZone', string> & {
  key: string[];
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
  browse: (place: Partial<BrowsePlace>) => withQuery('/browse', place),
};

export interface NamedPage {
  params: Promise<{ name: string }>;
}

/** Next hands a page its parameters still encoded. */
export async function nameOf({ params }: NamedPage): Promise<string> {
  return decodeURIComponent((await params).name);
}
