import { existsSync } from 'node:fs';
import { findOrInstall, findProgram } from '@/cli/launcher/system-packages';

const macApps = ['Google Chrome', 'Chromium'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);

/** The system's browser, since Playwright's own cannot be downloaded in a closed network. */
export function findChromium() {
  return findOrInstall({
    title: 'Chromium',
    apt: 'chromium fonts-liberation',
    brew: '--cask google-chrome',
    alternative: 'set CHROMIUM_PATH to a Chrome that you have',
    find: () =>
      process.env.CHROMIUM_PATH ||
      findProgram('chromium', 'chromium-browser', 'google-chrome') ||
      macApps.find((file) => existsSync(file)),
  });
}
