import { execFileSync } from 'node:child_process';

/** Global set-up for the tests that drive the built command. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
