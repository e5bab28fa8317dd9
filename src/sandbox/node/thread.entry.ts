/** Runs first in each of the game's worker threads, and gives it sources that follow the main thread's runs. */
import { getEnvironmentData } from 'node:worker_threads';
import type { ReadKind } from '../../contract/validate.ts';
import { noObservations } from '../../protocol/experiment.ts';
import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import { Random } from '../../protocol/random.ts';
import { Probes } from '../probes/probes.ts';
import { Outside } from '../sources/outside.ts';
import { patchNodeSources } from './sources.ts';
import {
  openChannel,
  type ReadsMessage,
  RunBoard,
  type RunMessage,
  THREADS,
  type ThreadSetup,
} from './threads.ts';

const setup = getEnvironmentData(THREADS) as ThreadSetup;
// A process that the thread forks would otherwise load this too.
process.execArgv.splice(process.execArgv.lastIndexOf('--require'), 2);
// A copy, since starting a run writes to it.
const position = new Int32Array(POSITION.words);
const sets = setup.probes?.filter((set) => set === 'ambient' || set === 'locale');
const probes = sets && new Probes(sets, position, {});
const outside = new Outside(position, () => Promise.resolve(), setup.holding, probes);
const observations = noObservations();
const told = new Set<string>();
const board = new RunBoard(setup.board);
const channel = openChannel();
let inRun = -1;

function begin({ id, caseSeed, stepMs, seed, conditions, experiment = {} }: RunMessage): void {
  inRun = id;
  told.clear();
  probes?.probe.begin(experiment, observations);
  outside.beginRun(caseSeed, stepMs, { ...seed, random: new Random(seed.random, setup.number).uint32() });
  outside.setConditions(conditions);
}

function catchUp(): void {
  const run = board.readAfter(inRun);
  if (run) begin(run);
  position.set(setup.position);
  // A thread's timers go on while the main thread is between two steps.
  if (position[POSITION.hook] === HOOK_CODES.timer) position[POSITION.hook] = HOOK_CODES.step;
}

/** After every reading, as nothing says which is the last before the main thread gets its answer. */
function tell(): void {
  const kinds = Object.keys(outside.takeReads()) as ReadKind[];
  const reads = kinds.filter((kind) => told.size < told.add(kind).size);
  const { calls, sites, differing } = observations;
  if (reads.length + calls.length + sites.length + differing.length === 0) return;
  channel.postMessage({ inRun, reads, calls, sites, differing } satisfies ReadsMessage);
  calls.length = sites.length = differing.length = 0;
}

if (probes) probes.probe.thread = `/${setup.number}`;
outside.reader.around = { before: catchUp, after: tell };
outside.patchThread();
patchNodeSources(outside);
