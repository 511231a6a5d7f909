import { Command, InvalidArgumentError } from 'commander';
import { IANAZone } from 'luxon';
import { parse } from 'yaml';
import { z } from 'zod';
import { faultsSchema } from './faults';
import { type SandboxOptions, startSandbox } from './index';
import { speedSchema } from './speed';

/** Reads a flag as YAML, which takes a number, a bare word and JSON alike. */
const checked = (schema: z.ZodType) => (text: string) => {
  const result = schema.safeParse(parse(text, { logLevel: 'silent' }));
  if (!result.success) throw new InvalidArgumentError(z.prettifyError(result.error));
  return result.data;
};

const between = (least: number, most: number) => checked(z.int().min(least).max(most));
const zone = z
  .string()
  .refine((name) => IANAZone.isValidZone(name), 'Use a name such as Europe/Berlin');

const program = new Command('sandbox')
  .description('Runs a stand-in ServiceNow instance on loopback and prints its address as JSON.')
  .option('--port <number>', 'default: any free port', between(0, 65_535))
  .option('--incidents <number>', 'default: 200', between(0, 5_000_000))
  .option('--seed <number>', 'default: 1', between(0, 2 ** 31))
  .option('--time-zone <name>', 'of every account; default: America/Los_Angeles', checked(zone))
  .option('--faults <settings>', '"all", or such as "{html503: 0.1}"', checked(faultsSchema))
  .option('--speed <settings>', '"modelled", or such as "{concurrency: 2}"', checked(speedSchema))
  .option('--activity <number>', 'writes a second', checked(z.number().min(0.001).max(1000)))
  .option('--state-file <path>', 'keeps records between starts')
  .addHelpText('after', '\nCredentials are random unless SANDBOX_SECRET is set.')
  .parse();

// A parent that spawned us with a channel closes it to stop us, if only by dying.
process.on('disconnect', () => process.exit());

startSandbox({ ...program.opts<SandboxOptions>(), secret: process.env.SANDBOX_SECRET }).then(
  ({ url, credentials }) => process.stdout.write(`${JSON.stringify({ url, credentials })}\n`),
  (error: Error) => program.error(`The sandbox could not start: ${error.message}`),
);
