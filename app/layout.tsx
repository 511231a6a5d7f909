import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Providers } from '@/components/shell/providers';
import './theme.css';

export const metadata: Metadata = { title: { default: 'Shareline', template: '%s · Shareline' } };

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    // The theme's class is set before React starts, so that the page never flashes.
    <html lang="en" suppressHydrationWarning>
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
