/** @type {import('next').NextConfig} */
export default {
  output: 'standalone',
  // Native image libraries would tie the build to one kind of machine, and we resize no images.
  outputFileTracingExcludes: {
    '*': ['**/node_modules/{sharp,@img,@next/safe-image-optimization*}/**'],
  },
  // Next allows one development server to a build folder.
  distDir: process.env.NODE_ENV === 'development' ? `.next-${process.env.PORT}` : '.next',
  turbopack: { root: import.meta.dirname },
  // `npm run check` does this for all the source, not only the console's.
  typescript: { ignoreBuildErrors: true },
  experimental: { agentUpgrade: false, turbopackSourceMaps: false },
  images: { unoptimized: true },
  allowedDevOrigins: ['127.0.0.1'],
  devIndicators: false,
  agentRules: false,
  poweredByHeader: false,
  headers: () => [
    {
      source: '/:path*',
      headers: [
        { key: 'Content-Security-Policy', value: "frame-ancestors 'none'" },
        { key: 'X-Content-Type-Options', value: 'nosniff' },
        { key: 'Referrer-Policy', value: 'same-origin' },
      ],
    },
  ],
};
