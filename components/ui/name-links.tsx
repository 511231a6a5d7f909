import Link from 'next/link';
import { Fragment } from 'react';

export function NameLinks({ names, href }: { names: string[]; href: (name: string) => string }) {
  if (names.length === 0) return <span className="text-muted">None</span>;
  return names.map((name, index) => (
    <Fragment key={name}>
      {index > 0 && ', '}
      <Link href={href(name)} className="link">
        {name}
      </Link>
    </Fragment>
  ));
}
