import { type NextRequest, NextResponse } from 'next/server';

/** Tells the page gate which page was asked for, so that signing in can return there. */
export function proxy({ headers, nextUrl }: NextRequest) {
  const forwarded = new Headers(headers);
  forwarded.set('x-requested-page', nextUrl.pathname + nextUrl.search);
  return NextResponse.next({ request: { headers: forwarded } });
}

export const config = { matcher: '/((?!api/|_next/).*)' };
