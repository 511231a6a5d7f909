import { defineConfig } from '@playwright/test';
import { findChromium } from '@/testing/chromium';

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './testing/build.ts',
  forbidOnly: Boolean(process.env.CI),
  // Each worker runs a whole Shareline.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1360, height: 900 },
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    trace: 'retain-on-failure',
    launchOptions: { executablePath: await findChromium(), args: ['--disable-quic'] },
  },
});
