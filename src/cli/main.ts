#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import type { OptionTable } from '../options/option.ts';
import { CHECK, COMPARE, RECORD, REPLAY, SHOW } from '../options/tables.ts';
import { fromHome } from './arguments.ts';
// The commands are imported only when one runs, so that `--help` answers at once.
import { exitForBisect, exitWith, onOutputError, reportError } from './exit.ts';
import { addFlags, CHECK_FLAGS, PRINTING, RECORD_FLAGS, REPLAY_FLAGS } from './flags.ts';

const { version } = createRequire(import.meta.url)('../../package.json');

const program = new Command('helio-verify')
  .description('Verifies that a JavaScript simulation gives the same bits for the same inputs.')
  .version(version)
  .exitOverride()
  .showHelpAfterError('Run with --help for the commands and their options.')
  .addHelpText(
    'after',
    `
Exit status:
  0  everything that ran matched, and something did run
  1  a divergence or a broken invariant or property
  2  wrong usage, an unreadable file, a malformed simulation, a limit passed
  3  no verdict: the game threw, hung or exited, or nothing was really compared`,
  );

function command(usage: string, description: string, ...tables: OptionTable[]): Command {
  return addFlags(program.command(usage).description(description), Object.assign({}, ...tables));
}

command(
  'check <simulation...>',
  'search for play that does not come out the same twice',
  CHECK,
  CHECK_FLAGS,
).action(async (files, flags) => (await import('./check.ts')).checkCommand(files, flags));

command(
  'replay <file...>',
  'run saved failures, golden replays or recordings again; takes folders too',
  REPLAY,
  REPLAY_FLAGS,
  SHOW,
).action(async (files, { show, ...flags }) =>
  show || flags.pause || flags.pauseAt !== undefined
    ? (await import('./show.ts')).showCommand(files.map(fromHome), flags)
    : (await import('./replays.ts')).replayCommand(files.map(fromHome), flags),
);

command(
  'record <simulation>',
  'write golden replays, or update those written before; or record your own play of a page',
  RECORD,
  RECORD_FLAGS,
).action(async (file, { play, ...flags }) =>
  play
    ? (await import('./play.ts')).playCommand(file, flags)
    : (await import('./replays.ts')).recordCommand(file, flags),
);

command(
  'compare <a> <b> [more...]',
  'find where recordings of one match part, and the odd one out; or two JSON dumps',
  COMPARE,
  PRINTING,
).action(async (a, b, more, flags) =>
  (await import('./replays.ts')).compareCommand([a, b, ...more].map(fromHome), flags),
);

command('engines', 'list the JavaScript engines found here, and how to get the rest', PRINTING).action(
  async (flags) => (await import('./setup.ts')).enginesCommand(flags),
);

command(
  'init [folder]',
  "write a simulation to start from, and a test for the project's runner; never overwrites",
).action(async (folder) => (await import('./setup.ts')).initCommand(folder));

process.stdout.on('error', onOutputError);
// There is nowhere left to say that standard error has failed, and no result goes there.
process.stderr.on('error', () => {});

// Before the flags are parsed, since a wrong one is no verdict either.
if (process.argv.includes('--bisect')) exitForBisect();

await program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) exitWith(error.exitCode === 0 ? 'match' : 'refused');
  else reportError(error);
});
