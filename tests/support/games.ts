import { expect } from 'vitest';
import { CHECK_NAMES, type CheckName, type HoldName } from '../../src/contract/simulation.ts';
import { formatReplay } from '../../src/replay/format.ts';
import { parseReplay } from '../../src/replay/parse.ts';
import type { FailureReplay } from '../../src/replay/replay.ts';
import { checkSimulation } from '../../src/verify/check.ts';
import { heldContext } from '../../src/verify/context.ts';
import type { FailureStore } from '../../src/verify/faults/store.ts';
import { ReachTracker } from '../../src/verify/reach/tracker.ts';
import { replayFailure } from '../../src/verify/replay-failure.ts';
import type { Location } from '../../src/verify/results/report.ts';
import type { SearchSettings } from '../../src/verify/settings.ts';
import type { Counterexample } from '../../src/verify/trial/counterexample.ts';
import { fromReplay, toReplay } from '../../src/verify/trial/saved-failure.ts';
import { type ContextOptions, openContext } from './context.ts';

/** The source of a counter that is sound unless `fields` replace some of it. */
export const game = (fields = '', preamble = '') => `${preamble}
export default {
name: 'game', input: fc.integer({ min: 0, max: 3 }), create: () => ({ x: 0 }), step(world, input) { world.x += input; },
${fields}
};`;

/** The counter with another `step`. */
export const stepping = (body: string, preamble = '') => game(`step(world, input) {\n${body}\n},`, preamble);

/** The source of a game in which each turn plays a card. It exits if it is given one that is not in the hand. */
export const cards = (fields = '', onPlay = '', preamble = '') => `${preamble}
export default {
name: 'game', create: () => ({ hand: [1, 2, 3, 4, 5, 6, 7, 8], pile: [], score: 0 }), moves: (world) => world.hand,
step(world, card) {
if (!world.hand.includes(card)) process.exit(9);
${onPlay}
world.pile.push(...world.hand.splice(world.hand.indexOf(card), 1));
},
${fields}
};`;

export const lineAt = ({ excerpt }: Partial<Location>) => excerpt?.lines[0];

/** Keeps failures as the text of their files. */
export class MemoryStore implements FailureStore {
  readonly files = new Map<string, string>();

  read(file: string) {
    return fromReplay(parseReplay(this.files.get(file) as string, file) as FailureReplay, file);
  }

  async failures() {
    return Array.from(this.files.keys(), (file) => ({ file, saved: this.read(file) }));
  }

  async saveFailure(counterexample: Counterexample, holding) {
    const file = `${this.files.size + 1}.replay.json`;
    this.files.set(file, formatReplay(toReplay('game', counterexample, holding)));
    return file;
  }
}

interface GameOptions extends ContextOptions, Partial<SearchSettings> {
  /** Asked for by name. Default: all that can run. */
  readonly checks?: readonly CheckName[];
  readonly engines?: readonly string[];
  readonly hold?: readonly HoldName[];
  readonly store?: MemoryStore;
  readonly withHistory?: boolean;
}

/** Checks a game on 5 cases of 40 frames. `result` is that of the first check asked for. */
export async function checkGame(source: string, options: GameOptions = {}) {
  const { checks, engines = [], store = new MemoryStore() } = options;
  const context = await openContext(source, options);
  const report = await checkSimulation(
    new ReachTracker(heldContext(context, { ...context.holding, vouched: options.hold ?? [] })),
    {
      seed: 1,
      runs: 5,
      frames: 40,
      timeMs: Infinity,
      cutsCases: true,
      history: options.withHistory,
      workers: 1,
      shard: { index: 1, count: 1 },
      selection: { listed: checks ?? CHECK_NAMES, named: checks ?? [], engines, enginesNamed: true },
      ...options,
    },
    store,
    options.onSaved,
  );
  expect(context.opened.filter(({ runner }) => !runner.isClosed)).toEqual([]);
  const result = report.checks.find(({ check }) => check === checks?.[0]);
  /** Plays the result's saved failure on this game, or on a changed one. */
  const replay = async (changed = source, contextOptions: ContextOptions = {}, file = result.replay) => {
    return replayFailure(await openContext(changed, contextOptions), store.read(file), file);
  };
  return { report, result, context, store, replay };
}
