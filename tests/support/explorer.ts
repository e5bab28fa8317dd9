import { POSITION } from '../../src/protocol/position.ts';
import { Explorer } from '../../src/sandbox/explore/explorer.ts';
import { UNPATCHED } from '../../src/sandbox/player/loaded-game.ts';
import { Digester } from '../../src/state/digester.ts';

/** A game in this process. It can set `hits` itself, as counters would. */
export function exploredGame(simulation, hits = new Uint8Array(0)) {
  return {
    simulation: { name: 'game', ...simulation },
    digester: new Digester({ ignore: simulation.ignore }),
    runtime: UNPATCHED,
    position: new Int32Array(POSITION.words),
    hits,
    nowMs: () => 0,
    isShortOfMemory: () => false,
  };
}

/** Plays a case in a new world, and gives that. */
export function worldAfter(simulation, { level, seed, inputs }) {
  const world = simulation.create({ level, seed });
  for (const { frames, input } of inputs)
    for (let left = frames; left > 0; left--) simulation.step(world, input);
  return world;
}

/** Explores until the end of some find satisfies `until` in a new world, or for `work`. */
export async function explore(
  simulation,
  inputs,
  { until = () => false, work = 3e6, hits, known = [], ...setup } = {},
) {
  const explorer = new Explorer(exploredGame(simulation, hits), {
    seed: 1,
    starts: [{ level: 'a', seed: 7 }],
    idle: inputs[0] ?? null,
    ranBlocks: [],
    reachedGoals: [],
    wantedBlocks: [],
    sourceBlocks: [],
    playsLongCases: false,
    replaysOnly: false,
    ...setup,
  });
  const finds = [];
  for (let round = null; ; ) {
    const isLast = round?.work >= work;
    const first = round ? { inputs: [], known: [] } : { inputs, known };
    round = await explorer.round({ ...first, work: isLast ? 0 : 100_000, timeMs: Infinity });
    finds.push(...round.finds);
    const found = round.finds.find((find) => until.length > 0 && until(worldAfter(simulation, find.case)));
    if (found || isLast) return { found, finds, round };
  }
}
