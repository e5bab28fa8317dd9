#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { CHECK_NAMES } from '../contract/simulation.ts';
import { frames, fromHome, list, number, shard } from './arguments.ts';
// The commands are imported only when one runs, so that `--help` answers at once.
import { exitForBisect, exitWith, onOutputError, reportError } from './exit.ts';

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
  1  a divergence or a broken invariant
  2  wrong usage, an unreadable file, a malformed simulation, a limit passed
  3  no verdict: the game threw, hung or exited, or nothing was really compared`,
  );

/** A command that runs a game. */
function playing(usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option('--json', 'print one line of JSON for each result, and nothing else')
    .option('--hang-seconds <n>', 'a hook that takes longer has hung (default: 10)', number);
}

const HOLD = [
  '--hold <a,b>',
  'vouch for random or clock: seed the one, run the other by the frame',
  list,
] as const;
const EXPLAIN = [
  '--explain <seconds>',
  'the time for shrinking a fault and finding its cause (default: 55)',
  number,
] as const;

const BISECT = [
  '--bisect',
  'for git bisect run: exit 125 in place of 2 and 3, which skips the commit',
] as const;

playing('check <simulation...>', 'search for play that does not come out the same twice')
  .option('--checks <a,b>', `some of ${CHECK_NAMES.join(', ')} (default: all but engines and build)`, list)
  .option('--runs <n>', 'cases to play (default: 100, or as many as start within 30 s)', number)
  .option('--frames <n>', 'frames in each case (default: 600, and 2400 in one of ten)', number)
  .option('--seed <n>', 'picks the cases (default: a fresh one)', number)
  .option('--level <name>', 'play only this level')
  .option('--time <seconds>', 'search for this long', number)
  .option(
    '--explore <seconds>',
    'explore for at most this long; 0 for not at all (default: up to 30)',
    number,
  )
  .option('--corpus <dir>', 'go on from the cases and recordings there, and keep new ones there')
  .option('--engines <a,b>', 'also run on bun, chromium, firefox, quickjs, or a Node or Bun binary', list)
  .option('--workers <n>', 'cases to play at the same time (default: 1)', number)
  .option('--shard <i/n>', 'play only this share of the cases', shard)
  .option('--from <recording>', "play a recording's case instead of generated ones", fromHome)
  .option('--peer <recording>', "with --from: also play it with this recording's `local`", fromHome)
  .option('--bail', 'stop at the first fault')
  .option(...HOLD)
  .option(...EXPLAIN)
  .option('--out <dir>', 'where failures are saved, and run from first (default: .helio)')
  .option('--html <file>', 'write a self-contained report')
  .option('--junit <file>', 'write a JUnit report')
  .option('--coverage <file>', 'write the coverage of your own code as lcov')
  .option('--watch', 'start again whenever a file of the game changes')
  .option(...BISECT)
  .action(async (files, flags) => (await import('./check.ts')).checkCommand(files, flags));

playing('replay <file...>', 'run saved failures, golden replays or recordings again; takes folders too')
  .option('--simulation <file>', 'the module to play, instead of the one that the file names')
  .option('--engines <a,b>', 'play golden replays and recordings on these engines', list)
  .option('--time <seconds>', 'retry a failure that does not always show for this long (default: 60)', number)
  .option(...EXPLAIN)
  .option('--tolerance <pixels>', 'the pixels of a golden image that may differ (default: 0)', number)
  .option('--out <dir>', 'where golden images that differ are written (default: .helio)')
  .option('--show', "play a page's case in a visible browser, with the developer tools")
  .option('--pause', 'show it, and stop in the debugger before the frame that fails')
  .option('--pause-at <frame>', 'show it, and stop in the debugger before this frame', number)
  .option(
    '--against <ref>',
    'if one does not match, play this commit or module beside it, and show where they part',
  )
  .option(...BISECT)
  .action(async (files, { show, ...flags }) =>
    show || flags.pause || flags.pauseAt !== undefined
      ? (await import('./show.ts')).showCommand(files.map(fromHome), flags)
      : (await import('./replays.ts')).replayCommand(files.map(fromHome), flags),
  );

playing('record <simulation>', 'write golden replays, or update those written before')
  .option('--runs <n>', 'cases to record (default: 5)', number)
  .option('--frames <n>', 'frames in each case (default: 600)', number)
  .option('--seed <n>', 'picks the cases (default: 0)', number)
  .option('--level <name>', 'record only this level')
  .option(...HOLD)
  .option('--out <dir>', 'where to write them (default: golden)')
  .option(
    '--images [frames]',
    "keep a page's screens at these frames (default: the first, middle and last)",
    frames,
  )
  .option('--no-images', 'remove the images that were kept before')
  .option('--canvas', 'keep images of the largest canvas, and not of the whole window')
  .action(async (file, flags) => (await import('./replays.ts')).recordCommand(file, flags));

playing('compare <a> <b> [more...]', 'find where recordings of one match part, and the odd one out')
  .option('--simulation <file>', 'the module on which to replay them, for the fields that differ')
  .action(async (a, b, more, flags) =>
    (await import('./replays.ts')).compareCommand([a, b, ...more].map(fromHome), flags),
  );

program
  .command('engines')
  .description('list the JavaScript engines found here, and how to get the rest')
  .option('--json', 'print one line of JSON')
  .action(async (flags) => (await import('./setup.ts')).enginesCommand(flags));

program
  .command('init [folder]')
  .description("write a simulation to start from, and a test for the project's runner; never overwrites")
  .action(async (folder) => (await import('./setup.ts')).initCommand(folder));

process.stdout.on('error', onOutputError);
// There is nowhere left to say that standard error has failed, and no result goes there.
process.stderr.on('error', () => {});

// Before the flags are parsed, since a wrong one is no verdict either.
if (process.argv.includes('--bisect')) exitForBisect();

await program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) exitWith(error.exitCode === 0 ? 'match' : 'refused');
  else reportError(error);
});
