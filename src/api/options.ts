import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as v from 'valibot';
import { MAX_FRAMES } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import { CHECK_NAMES, type CheckName, HOLD_NAMES, type HoldName } from '../contract/simulation.ts';
import { nearest } from '../contract/spelling.ts';
import { whole } from '../protocol/play-modes.ts';
import { MAX_IMAGES } from '../replay/limits.ts';
import type { Progress } from '../verify/results/report.ts';

/** A path, absolute or relative to the working directory, or a `file:` URL. */
export type File = string | URL;

export interface RunOptions {
  /** A hook that takes longer than this has hung. Default: 10. */
  hangSeconds?: number | undefined;
  /** Ends the work early. `check` then reports what it has found so far; the others reject. */
  signal?: AbortSignal | undefined;
}

export interface CaseOptions {
  /** How many cases. */
  runs?: number | undefined;
  /** The length of each case. Default: 600, and 2,400 for one case in ten. */
  frames?: number | undefined;
  /** Picks the cases. */
  seed?: number | undefined;
  /** Play only this level. */
  level?: string | undefined;
  /** The folder under which replays are written. */
  out?: File | undefined;
  /** Sources that you vouch for, besides those of the simulation's `hold`. */
  hold?: readonly HoldName[] | undefined;
}

export interface CheckOptions extends RunOptions, CaseOptions {
  /** Default: every check that the simulation has hooks for, except `engines` and `build`. */
  checks?: readonly CheckName[] | undefined;
  /** Turns on the `engines` check: `bun`, `chromium`, `firefox`, `quickjs`, `node` or the path of a binary. */
  engines?: readonly string[] | undefined;
  /** Start no case after this many seconds, generated or explored. Without `runs`, search for this long. */
  time?: number | undefined;
  /** Cases played at the same time. Default: 1. */
  workers?: number | undefined;
  /** Play only every `count`th case, starting with case `index`, which counts from 1. */
  shard?: { index: number; count: number } | undefined;
  /** A replay of any kind, whose case is played instead of generated ones. */
  from?: File | undefined;
  /** Another recording of the match of `from`. The `local` check compares with its player first. */
  peer?: File | undefined;
  /**
   * Explore for at most this many seconds; 0 for not at all. Default: until nothing new turns up, for at most 30 s,
   * and not at all with `runs`, `frames` or `from`.
   */
  explore?: number | undefined;
  /** A folder of cases and recordings to go on from. Cases that reach something new are kept there. */
  corpus?: File | undefined;
  /** Stop at the first fault. */
  bail?: boolean | undefined;
  /** The seconds for shrinking one fault and finding its cause. Default: 55. */
  explain?: number | undefined;
  /** Write an lcov file of the user's own code here. */
  coverage?: File | undefined;
  /** Also gather what the HTML report shows: the frames around each divergence, the source, and reach over time. */
  history?: boolean | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export interface SimulationChoice {
  /** The simulation's module, instead of the one that the file names. */
  simulation?: File | undefined;
  /** A folder of your project. A file may only name a module of that project. Default: the working directory. */
  project?: File | undefined;
}

export interface ReplayOptions extends RunOptions, SimulationChoice {
  /** Play a golden replay or a recording on this engine; or a failure, in place of the program that it names. */
  engine?: string | undefined;
  /** The seconds for retrying a failure that does not show every time. Default: 60. */
  time?: number | undefined;
  /** The seconds for finding a failure's cause, as in `check`. */
  explain?: number | undefined;
  /** A git ref or a module: the old code, to play beside today's if a golden replay or a recording does not match. */
  against?: File | undefined;
  /** The pixels of a golden image that may differ. Default: 0. */
  tolerance?: number | undefined;
  /** The folder under which golden images that differ are written. Default: `.helio`. */
  out?: File | undefined;
}

// Each message completes the sentence "`key` must be".
const between = (least: number, most: number) =>
  v.message(whole(least, most), `a whole number from ${least} to ${most}`);
const MAX_SECONDS = 2_000_000;
const seconds = v.message(
  v.pipe(v.number(), v.gtValue(0), v.maxValue(MAX_SECONDS)),
  `a number of seconds above 0, up to ${MAX_SECONDS}`,
);
const secondsFromZero = v.message(
  v.pipe(v.number(), v.minValue(0), v.maxValue(MAX_SECONDS)),
  `a number of seconds from 0 to ${MAX_SECONDS}`,
);
const names = v.message(v.pipe(v.array(v.string()), v.nonEmpty()), 'a list of one or more names');
const file = v.message(v.union([v.string(), v.instance(URL)]), 'a path or a URL');
const shard = v.pipe(
  v.object({ index: whole(1, 2 ** 20), count: whole(1, 2 ** 20) }),
  v.check(({ index, count }) => index <= count),
);

const images = v.message(
  v.union([v.boolean(), v.pipe(v.array(whole(0, MAX_FRAMES)), v.nonEmpty(), v.maxLength(MAX_IMAGES))]),
  `true, false or a list of 1 to ${MAX_IMAGES} frame numbers`,
);

const RUN = { hangSeconds: seconds, signal: v.unknown() };
const CASE = {
  ...RUN,
  runs: between(1, 2 ** 31 - 1),
  frames: between(1, MAX_FRAMES),
  seed: between(-(2 ** 31), 2 ** 32 - 1),
  level: v.string('a string'),
  out: file,
  hold: v.message(v.array(v.picklist(HOLD_NAMES)), `a list of some of ${HOLD_NAMES.join(' and ')}`),
};

const SCHEMAS: Record<'check' | 'record' | 'replay' | 'show' | 'compare', Record<string, v.GenericSchema>> = {
  check: {
    ...CASE,
    checks: v.intersect([names, v.array(v.picklist(CHECK_NAMES, `some of ${CHECK_NAMES.join(', ')}`))]),
    engines: names,
    time: seconds,
    workers: between(1, 256),
    shard: v.message(shard, 'an index from 1 to the count of shards, such as 2/4'),
    from: file,
    peer: file,
    explore: secondsFromZero,
    bail: v.boolean('true or false'),
    explain: secondsFromZero,
    corpus: v.message(v.union([v.pipe(v.string(), v.nonEmpty()), v.instance(URL)]), "a folder's path or URL"),
    coverage: file,
    history: v.unknown(),
    onProgress: v.unknown(),
  },
  record: { ...CASE, images, canvas: v.boolean('true or false') },
  replay: {
    ...RUN,
    simulation: file,
    project: file,
    engine: v.unknown(),
    time: seconds,
    against: file,
    explain: secondsFromZero,
    tolerance: between(0, 2 ** 24),
    out: file,
  },
  show: { ...RUN, simulation: file, pause: v.boolean('true or false'), pauseAt: between(0, MAX_FRAMES) },
  compare: { ...RUN, simulation: file, project: file },
};

/** Callers may be plain JavaScript, and an option that is misspelt must not quietly check less. */
export function validateOptions(options: object, command: keyof typeof SCHEMAS): void {
  if (typeof options !== 'object' || options === null) throw new Refusal('The options must be an object.');
  const keys = Object.keys(SCHEMAS[command]);
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!keys.includes(key)) {
      const meant = nearest(key, keys);
      throw new Refusal(
        `There is no option \`${key}\`; ${meant ? `did you mean \`${meant}\`?` : `the options are ${keys.join(', ')}.`}`,
      );
    }
    const { issues } = v.safeParse(SCHEMAS[command][key] as v.GenericSchema, value);
    const shown = typeof value === 'number' ? value : JSON.stringify(value);
    if (issues) throw new Refusal(`\`${key}\` must be ${issues[0].message}, but it is ${shown}.`);
  }
}

export function toPath(file: File): string {
  if (file instanceof URL || (typeof file === 'string' && file.startsWith('file://')))
    return fileURLToPath(file);
  if (typeof file === 'string') return resolve(file);
  throw new Refusal("Give a module's path or URL, not its contents: games run in processes of their own.");
}
