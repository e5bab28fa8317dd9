// Every option of every command. A row's comment is what an editor shows for it.
import { MAX_FRAMES, RUNS_RANGE, SEED_RANGE } from '../contract/case.ts';
import { CHECK_NAMES } from '../contract/simulation.ts';
import type { Progress } from '../verify/results/report.ts';
import * as kinds from './kinds.ts';
import type { Given, OptionTable } from './option.ts';

export const USUAL_FRAMES = 600;

const runs = kinds.between(...RUNS_RANGE);
const frames = kinds.between(1, MAX_FRAMES);
const seed = kinds.between(...SEED_RANGE);

export const RUN = {
  /** A hook that takes longer than this many seconds has hung. Default: 10. */
  hangSeconds: { kind: kinds.seconds('<n>'), help: 'a hook that takes longer has hung', default: 10 },
  /** Ends the work early. `check` then reports what it has found so far; the others reject. */
  signal: { kind: kinds.anything<AbortSignal>() },
} satisfies OptionTable;

const CASES = {
  /** Play only this level. */
  level: { kind: kinds.name, help: 'play only this level' },
  /** Sources that you vouch for, besides those of the simulation's `hold`. */
  hold: {
    kind: kinds.holdNames,
    help: 'vouch for random or clock: seed the one, run the other by the frame',
  },
} satisfies OptionTable;

export const EXPLAINING = {
  /** The seconds for shrinking one fault and finding its cause. Default: 55. */
  explain: {
    kind: kinds.secondsFromZero,
    help: 'the time for shrinking a fault and finding its cause',
    default: 55,
  },
} satisfies OptionTable;

const STORED = {
  /** The simulation's module, instead of the one that the file names. */
  simulation: {
    kind: kinds.path('<file>'),
    help: 'the module to play, instead of the one that the file names',
  },
  /** A folder of your project. A file may only name a module of that project. Default: the working directory. */
  project: { kind: kinds.path('<dir>') },
} satisfies OptionTable;

export const CHECK = {
  /** The checks to run. Default: every one that the simulation has hooks for, except `engines` and `build`. */
  checks: {
    kind: kinds.checkNames,
    help: `some of ${CHECK_NAMES.join(', ')}`,
    aboutDefault: 'all but engines and build',
  },
  /** Turns on the `engines` check: `bun`, `chromium`, `firefox`, `quickjs`, `node` or the path of a binary. */
  engines: {
    kind: kinds.names,
    help: 'also run on bun, chromium, firefox, quickjs, or a Node or Bun binary',
  },
  /** How many cases. Default: 100, or as many as there is time for. */
  runs: { kind: runs, help: 'cases to play', default: 100, aboutDefault: 'or as many as there is time for' },
  /** The length of each case. Default: 600, and 2,400 for one case in ten. */
  frames: {
    kind: frames,
    help: 'frames in each case',
    aboutDefault: `${USUAL_FRAMES}, and ${4 * USUAL_FRAMES} in one of ten`,
  },
  /** Picks the cases. Default: a fresh one. */
  seed: { kind: seed, help: 'picks the cases', aboutDefault: 'a fresh one' },
  ...CASES,
  /** End the search after this many seconds; shrinking and explaining come on top. Without `runs`, search for this long. */
  time: { kind: kinds.seconds(), help: 'search for this long' },
  /**
   * Explore for at most this many seconds; 0 for not at all. Default: 30, or until nothing new turns up, and not at all
   * with `runs`, `frames` or `from`.
   */
  explore: {
    kind: kinds.secondsFromZero,
    help: 'explore for at most this long; 0 for not at all',
    default: 30,
    aboutDefault: 'or until nothing new turns up',
  },
  /** A folder of cases and recordings to go on from. Cases that reach something new are kept there. */
  corpus: {
    kind: kinds.namedFolder,
    help: 'go on from the cases and recordings there, and keep new ones there',
  },
  /** A replay of any kind, whose case is played instead of generated ones. */
  from: { kind: kinds.path('<recording>'), help: "play a recording's case instead of generated ones" },
  /** Another recording of the match of `from`. The `local` check compares with its player first. */
  peer: { kind: kinds.path('<recording>'), help: "with --from: also play it with this recording's `local`" },
  /** Play only every `count`th case, starting with case `index`, which counts from 1. */
  shard: { kind: kinds.shard, help: 'play only this share of the cases' },
  /** Cases played at the same time. Default: one for each core, up to 8. */
  workers: {
    kind: kinds.between(1, 256),
    help: 'cases to play at the same time',
    aboutDefault: 'one for each core',
  },
  ...EXPLAINING,
  ...RUN,
  /** Stop at the first fault. */
  bail: { kind: kinds.yesOrNo, help: 'stop at the first fault' },
  /** A file of faults that you have accepted for now. They are listed apart, and only others count for the verdict. */
  baseline: { kind: kinds.path('<file>'), help: 'fail only on faults that are not in this file' },
  /** Write today's faults to the baseline, which is `helio-baseline.json` unless you name another. */
  updateBaseline: { kind: kinds.yesOrNo, help: "write today's faults to the baseline" },
  /** The folder under which failures are saved, and from which they are run first. Default: `.helio`. */
  out: { kind: kinds.path('<dir>'), help: 'where failures are saved, and run from first', default: '.helio' },
  /** Write an lcov file of the user's own code here. */
  coverage: { kind: kinds.path('<file>'), help: 'write the coverage of your own code as lcov' },
  /** Also gather what the HTML report shows: the frames around each divergence, the source, and reach over time. */
  history: { kind: kinds.anything<boolean>() },
  /** Called as the search goes on. */
  onProgress: { kind: kinds.anything<(progress: Progress) => void>() },
} satisfies OptionTable;

export const RECORD = {
  /** How many cases. Default: 5. */
  runs: { kind: runs, help: 'cases to record', default: 5 },
  /** The length of each case. Default: 600. */
  frames: { kind: frames, help: 'frames in each case', default: USUAL_FRAMES },
  /** Picks the cases. Default: 0. */
  seed: { kind: seed, help: 'picks the cases', default: 0 },
  ...CASES,
  /** The folder under which replays are written. Default: `golden`. */
  out: { kind: kinds.path('<dir>'), help: 'where to write them', default: 'golden' },
  /** Keep a page's screens at these frames; `true` for the first, middle and last. Default: those of the replay that is replaced. */
  images: {
    kind: kinds.imageFrames,
    help: "keep a page's screens at these frames",
    aboutDefault: 'the first, middle and last',
  },
  /** Picture the largest canvas, and not the whole window. */
  canvas: { kind: kinds.yesOrNo, help: 'keep images of the largest canvas, and not of the whole window' },
  ...RUN,
} satisfies OptionTable;

const REPLAYED = { ...STORED, ...RUN } satisfies OptionTable;

export const COMPARE = {
  ...REPLAYED,
  /** For two JSON dumps: paths to leave out, as in a simulation's `ignore`. */
  ignore: { kind: kinds.names, help: 'for two JSON dumps: leave out these paths' },
} satisfies OptionTable;

export const REPLAY = {
  ...REPLAYED,
  /** Play a golden replay or a recording on this engine; or a failure, in place of the program that it names. */
  engine: { kind: kinds.name },
  /** For a page's recording: play it from its level, seed and inputs alone, and name any source that it needs its tape for. */
  inputsOnly: {
    kind: kinds.yesOrNo,
    help: "play a page's recording without its tape, as a server that checks a score would",
  },
  /** The seconds for retrying a failure that does not show every time. Default: 60. */
  time: {
    kind: kinds.seconds(),
    help: 'retry a failure that does not always show for this long',
    default: 60,
  },
  ...EXPLAINING,
  /** The pixels of a golden image that may differ. Default: 0. */
  tolerance: {
    kind: kinds.between(0, 2 ** 24, '<pixels>'),
    help: 'the pixels of a golden image that may differ',
    default: 0,
  },
  /** The folder under which golden images that differ are written. Default: `.helio`. */
  out: { kind: kinds.path('<dir>'), help: 'where golden images that differ are written', default: '.helio' },
  /** A git ref or a module: the old code, to play beside today's if a golden replay or a recording does not match. */
  against: {
    kind: kinds.pathOrRef,
    help: 'if one does not match, play this commit or module beside it, and show where they part',
  },
} satisfies OptionTable;

export const SHOW = {
  ...REPLAYED,
  /** Stop in the debugger before the frame that fails. */
  pause: { kind: kinds.yesOrNo, help: 'show it, and stop in the debugger before the frame that fails' },
  /** Stop before this frame instead. */
  pauseAt: {
    kind: kinds.between(0, MAX_FRAMES, '<frame>'),
    help: 'show it, and stop in the debugger before this frame',
  },
} satisfies OptionTable;

export interface CheckOptions extends Given<typeof CHECK> {}
export interface RecordOptions extends Given<typeof RECORD> {}
export interface ReplayOptions extends Given<typeof REPLAY> {}
export interface CompareOptions extends Given<typeof COMPARE> {}
export interface ShowOptions extends Given<typeof SHOW> {}
