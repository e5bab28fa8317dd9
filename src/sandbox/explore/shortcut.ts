import { type CaseStart, type Json, startOf } from '../../contract/case.ts';
import type { Shortcut, ShortcutRequest } from '../../protocol/exploration.ts';
import { IDLE, POSITION } from '../../protocol/position.ts';
import { Random } from '../../protocol/random.ts';
import { Coverage } from '../coverage.ts';
import { Discoveries } from './discoveries.ts';
import { Driver, type ExploredGame } from './driver.ts';
import { fromSpans, toSpans } from './path.ts';
import { Rewinder } from './rewinder.ts';
import { StartSearch } from './start-search.ts';

/** A short way has no frames in which to get out of trouble. */
const STYLE = { haste: 1, caution: 5.5 };
/** A search ends after this much work without a shorter way. Once it has one, it waits for less. */
const PATIENCE = { first: 24_000_000, later: 15_000_000 };
/** A search that has found nothing by then has mostly settled on a poor start, and a new one does better. */
const MOST_SEARCHES = 4;
/** Only a way that is this much shorter is looked for. Small gains are the shrinker's. */
const SHORTER = 0.5;

/** Keeps the inputs with which the target has just run, and nothing else. */
class Arrivals extends Discoveries {
  inputs: Json[] | undefined;
  private readonly driver: Driver;
  private readonly target: number;

  constructor(driver: Driver, target: number) {
    super();
    this.driver = driver;
    this.target = target;
    this.isSilent = true;
  }

  override noteBlock(block: number): void {
    if (block === this.target) this.inputs ??= [...this.driver.inputs];
  }
}

/** The frame in which each block first runs, in that order. */
async function firstFrames(
  driver: Driver,
  start: CaseStart,
  inputs: readonly Json[],
): Promise<Map<number, number>> {
  const coverage = new Coverage(driver.game.hits);
  const frames = new Map<number, number>();
  await driver.create(start);
  do {
    for (const block of coverage.takeNew()) frames.set(block, driver.frame);
  } while (driver.frame < inputs.length && (await driver.follow(inputs, driver.frame + 1)));
  return frames;
}

/**
 * Looks for a much shorter way to the code that a case comes to last. Deleting inputs cannot shorten play in which each
 * input depends on the timing of all before it, but playing afresh can.
 */
export async function findShortcut(
  game: ExploredGame,
  request: ShortcutRequest,
): Promise<Shortcut | undefined> {
  const start = startOf(request.case);
  const driver = new Driver(game);
  let best: Shortcut | undefined;
  driver.deadlineMs = game.nowMs() + request.timeMs;
  try {
    const inputs = fromSpans(request.case.inputs);
    const [target, replaces = 0] = [...(await firstFrames(driver, start, inputs))].at(-1) ?? [];
    if (target === undefined || replaces < inputs.length / 2) return undefined;
    const discoveries = new Arrivals(driver, target);
    const rewinder = new Rewinder(driver, false);
    const context = {
      driver,
      discoveries,
      rewinder,
      random: new Random(start.seed),
      idle: request.idle,
      inputs: [...request.inputs],
    };
    const longFrames = Math.floor(SHORTER * replaces);
    for (let searches = 0; searches < MOST_SEARCHES && !best; searches++) {
      const search = new StartSearch({ ...context, longFrames }, start, { ...STYLE, target });
      while (search.spent - search.spentAtLastGain < (best ? PATIENCE.later : PATIENCE.first)) {
        const countWork = search.startCounting();
        await search.advance();
        countWork();
        const way = discoveries.inputs;
        discoveries.inputs = undefined;
        const frame = way && (await firstFrames(driver, start, way)).get(target);
        if (!way || frame === undefined || frame > search.limit) continue;
        best = { inputs: toSpans(way.slice(0, frame)), replaces };
        search.limit = Math.floor(SHORTER * frame);
        search.spentAtLastGain = search.spent;
      }
    }
  } catch {
    // The time is up, or the game has thrown on some other way. What has been found stands.
  } finally {
    game.position[POSITION.hook] = IDLE;
  }
  return best;
}
