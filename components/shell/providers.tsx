'use client';

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { ThemeProvider } from 'next-themes';
import { Tooltip } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Toaster } from 'sonner';
import { ApiError } from '@/api/client';

/** A session that has ended: loading the page again leads to sign-in, and back here afterwards. */
function onError(error: Error) {
  const ended = error instanceof ApiError && error.code === 'not_signed_in';
  if (ended && location.pathname !== '/sign-in') location.reload();
}

function createCache() {
  // The server is often on this machine, so the browser's idea of "offline" does not apply.
  const networkMode = 'always';
  return new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    defaultOptions: { queries: { retry: false, networkMode }, mutations: { networkMode } },
  });
}

export function Providers({ children }: { children: ReactNode }) {
  const [cache] = useState(createCache);
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange>
      <QueryClientProvider client={cache}>
        <Tooltip.Provider delayDuration={200}>{children}</Tooltip.Provider>
        <Toaster
          position="bottom-center"
          toastOptions={{
            unstyled: true,
            classNames: {
              toast:
                'flex w-full gap-2.5 rounded-lg border bg-raised p-3 font-sans text-sm shadow-lg',
              title: 'font-medium',
              description: 'text-muted',
              success: '[&_svg]:text-good',
              warning: '[&_svg]:text-warn',
              error: '[&_svg]:text-bad',
            },
          }}
        />
      </QueryClientProvider>
    </ThemeProvider>
  );
}
