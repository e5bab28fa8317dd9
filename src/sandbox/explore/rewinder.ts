import type { CaseStart, Json } from '../../contract/case.ts';
import { checkpoint } from '../checkpoint.ts';
import { maySave } from '../play-hooks.ts';
import { createWorld, startFor } from '../starts.ts';
import { isThenable } from '../thenable.ts';
import { type Driver, Stop } from './driver.ts';
import type { Branch, Mark } from './path.ts';

type Method = 'checkpoint' | 'load' | 'replay';

/** Marks are kept up to this many, and this many values in all. */
const MOST_KEPT = { marks: 2000, values: 250_000 };
/** The first so many returns are replayed, and after that this share of the frames. Some marks are compared as well. */
const TESTS = { atFirst: 16, share: 0.05, marksAtFirst: 100, thenEveryMark: 16 };

/**
 * Comes back to an earlier state in the quickest way that has been faithful so far. A checkpoint misses what closures
 * hold, and `load` misses what the save does, so both are tested against replaying, which always works.
 */
export class Rewinder {
  /** How often a way has turned out unfaithful. What was learnt before then may be untrue. */
  failures = 0;
  private readonly driver: Driver;
  private readonly methods: Method[];
  /** The least lately used first. */
  private readonly kept = new Set<Mark>();
  private marks = 0;
  private hasComeBackWrong = false;
  private tests = 0;
  private framesAtTest = 0;

  constructor(driver: Driver, replaysOnly: boolean) {
    const { save, dispose, isolate } = driver.simulation;
    this.driver = driver;
    // Such a world is more than its objects: WebAssembly memory, or the variables of its modules.
    const copies: Method[] = dispose || isolate ? [] : ['checkpoint'];
    // Timers that go by the frame are in neither a copy nor a save.
    this.methods =
      replaysOnly || driver.game.runtime.fireFrameTimers
        ? ['replay']
        : [...copies, ...(save ? ['load' as const] : []), 'replay'];
  }

  get replays(): boolean {
    return this.methods[0] === 'replay';
  }

  private forget(mark: Mark): void {
    mark.restore = undefined;
    this.kept.delete(mark);
  }

  /** Remembers the present frame. */
  async mark(): Promise<Mark | undefined> {
    const { driver, kept } = this;
    if (this.replays || (this.methods[0] === 'load' && !maySave(driver.simulation, driver.world)))
      return undefined;
    const restore = this.methods[0] === 'checkpoint' ? this.copy() : await this.save();
    const mark = {
      restore:
        ++this.marks <= TESTS.marksAtFirst || this.marks % TESTS.thenEveryMark === 0
          ? this.tested(restore)
          : restore,
    };
    driver.work += 20 + 4 * driver.stateSize;
    for (const old of kept) {
      if (kept.size < Math.min(MOST_KEPT.marks, MOST_KEPT.values / driver.stateSize)) break;
      this.forget(old);
    }
    kept.add(mark);
    return mark;
  }

  /** A state that comes back wrong and then merely gets nowhere would never show in a replay. */
  private tested(restore: () => unknown): () => Promise<void> {
    const { driver } = this;
    const digest = driver.digest();
    return async () => {
      await restore();
      this.hasComeBackWrong ||= driver.digest() !== digest;
    };
  }

  private copy(): () => unknown {
    const { driver } = this;
    const { world } = driver;
    const restore = checkpoint(world);
    return () => {
      driver.world = world;
      restore();
    };
  }

  private async save(): Promise<() => unknown> {
    const { driver } = this;
    const { simulation, start } = driver;
    driver.enter('save');
    const taken = simulation.save?.(driver.world);
    const saved = isThenable(taken) ? await taken : taken;
    if (simulation.load)
      return () => driver.replaceWorld('load', () => simulation.load?.(saved, startFor(driver.game, start)));
    return async () => {
      if (driver.createdFrom !== start)
        await driver.replaceWorld('create', () => createWorld(driver.game, start));
      driver.enter('loadInto');
      await simulation.loadInto?.(driver.world, saved);
    };
  }

  /** Goes back to the mark that was taken at `frame` of the driver's inputs. Await the result if it is a promise. */
  restore(mark: Mark, frame: number): unknown {
    const { driver } = this;
    driver.beginRun(frame);
    driver.work += 10 + driver.stateSize;
    return mark.restore?.();
  }

  /** Goes to frame `to` of `way`, which `branch` holds, from the nearest mark. Says whether the game allowed the way. */
  async goTo(
    start: CaseStart,
    branch: Branch | undefined,
    way: readonly Json[],
    to: number,
  ): Promise<boolean> {
    const { driver, kept } = this;
    let nearest = branch;
    while (nearest && (nearest.from > to || !nearest.mark?.restore)) nearest = nearest.parent;
    if (nearest?.mark) {
      kept.delete(nearest.mark);
      kept.add(nearest.mark);
      driver.inputs = way.slice(0, nearest.from);
      driver.work += way.length >> 4;
      driver.start = start;
      await this.restore(nearest.mark, nearest.from);
    } else await driver.create(start);
    return driver.follow(way, to);
  }

  get isTestDue(): boolean {
    const { frames, frame } = this.driver;
    return (
      !this.replays &&
      (this.hasComeBackWrong ||
        this.tests < TESTS.atFirst ||
        TESTS.share * (frames - this.framesAtTest) > frame)
    );
  }

  /** Replays the present world's inputs from the start. They have to give the same state and run these blocks, or throw too. */
  async test(outcome: { readonly blocks: readonly number[]; callHooks(): void } | 'threw'): Promise<void> {
    if (this.replays) return;
    const { driver } = this;
    const inputs = [...driver.inputs];
    const { hits } = driver.game;
    const hasThrown = outcome === 'threw';
    let isFaithful: boolean;
    try {
      const expected = hasThrown ? undefined : driver.digest();
      await driver.create(driver.start);
      const eachFrame = hasThrown || outcome.blocks.length === 0 ? undefined : outcome.callHooks;
      isFaithful = (await driver.follow(inputs, inputs.length, eachFrame)) && driver.digest() === expected;
      isFaithful &&= !hasThrown && outcome.blocks.every((block) => hits[block] === 1);
    } catch (error) {
      if (error instanceof Stop) throw error;
      isFaithful = hasThrown;
    }
    this.tests++;
    this.framesAtTest = driver.frames;
    if (isFaithful && !this.hasComeBackWrong) return;
    this.methods.shift();
    this.failures++;
    this.tests = this.marks = 0;
    this.hasComeBackWrong = false;
    for (const mark of this.kept) this.forget(mark);
  }
}
