/** Runs `step` one at a time. Any number of calls made while it runs cause one more run. */
export function coalesce(step: () => Promise<void>, onError: (error: unknown) => void) {
  let running: Promise<void> | undefined;
  let isWanted = false;

  async function run(): Promise<void> {
    while (isWanted) {
      isWanted = false;
      await step().catch(onError);
    }
    running = undefined;
  }

  const request = (): void => {
    isWanted = true;
    running ??= run();
  };
  return Object.assign(request, { idle: async () => running });
}
