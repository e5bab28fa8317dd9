import { type Case, type Json, sameJson, startOf } from '../../contract/case.ts';
import { compileIgnore } from '../../state/ignore.ts';
import { isObject } from '../../state/kinds.ts';
import { isThenable } from '../thenable.ts';
import { Archive } from './archive.ts';
import { BestFirst } from './best-first.ts';
import { type Discoveries, FRAMES_AFTER_NEWS } from './discoveries.ts';
import type { Driver } from './driver.ts';
import { Features } from './features.ts';
import { type Branch, branchAt, fromSpans, type Mark } from './path.ts';
import type { Policy } from './policy.ts';
import { RareBlocks } from './rare-blocks.ts';
import { Stillness } from './stillness.ts';
import { UserHooks } from './user-hooks.ts';

export interface SearchStyle {
  /** A position has about this many buckets over the range that blind play gives it. */
  readonly buckets?: number;
  /** How much a short way counts for. */
  readonly haste?: number;
  /** What a full life, or a full stomach, adds to the fitness. A first step of a milestone adds about 1. */
  readonly caution?: number;
  /** A block that is new each time that it runs. */
  readonly target?: number;
}

export interface RunPlan {
  /** Gives nothing to end the run. */
  readonly policy: (allowed: readonly Json[] | undefined) => Json | undefined;
  /** It ends here, unless it is still finding things. */
  readonly until: number;
  /** It ends here whatever it finds. */
  readonly limit: number;
  /** Tries to wake a game that has gone still. Without it, the policy is followed to the end. */
  readonly mash?: Policy;
  /** Of the frame at which it starts. */
  readonly mark?: Mark | undefined;
  /** It ends when `progress` falls, and goes on for this many frames after each rise. */
  readonly framesAfterRise?: number;
}

export interface RunResult {
  readonly branch: Branch;
  /** The game ended, or went still. */
  readonly isOver: boolean;
  /** The last frame in which anything changed but noise. */
  readonly lastLive: number;
  readonly gain: number;
  readonly hasRisen: boolean;
}

/** While one input is held, the state is read once in so many frames. */
const READ_EVERY = 4;
/** A run that has improved a cell goes on for at least this long. */
const FRAMES_AFTER_CELL = 15;
/** What a run gains by each thing that it finds. A `record` cannot be undone, and a `swing` can. */
const GAINS = { code: 3, record: 3, swing: 0.5, position: 0.3, cell: 0.02, allCells: 1 };

/** Plays runs from one start, and tells the archive and the discoveries what they reach. */
export class Runs {
  readonly features: Features;
  readonly archive: Archive;
  readonly blocks: RareBlocks;
  readonly bestFirst = new BestFirst();
  /** How often it has come to new code, or taken a milestone or a position further than ever. */
  advances = 0;
  private readonly driver: Driver;
  private readonly discoveries: Discoveries;
  private readonly hooks: UserHooks;
  private readonly stillness = new Stillness();
  private gain = 0;
  /** The present run's highest `progress`, and the frame in which it rose to that. */
  private highest: { progress: number; frame?: number } | undefined;
  private branch = branchAt(undefined, 0);

  constructor(
    driver: Driver,
    discoveries: Discoveries,
    { buckets = 12, haste = 0.2, caution = 3, target }: SearchStyle = {},
  ) {
    this.archive = new Archive(haste);
    this.driver = driver;
    this.discoveries = discoveries;
    this.features = new Features(compileIgnore(driver.simulation.ignore), buckets, caution);
    this.blocks = new RareBlocks(driver.game.hits, target, discoveries.emptyBlocks);
    this.hooks = new UserHooks(driver, discoveries, this.features);
  }

  get work(): number {
    return this.features.work + this.archive.work + this.blocks.work;
  }

  private readonly onFirstRun = (block: number): void => {
    this.gain += GAINS.code;
    this.advances++;
    this.discoveries.noteBlock(block, this.driver.frame);
  };

  /** Plays on from the driver's present frame, to which `parent` leads. */
  async play(parent: Branch | undefined, plan: RunPlan): Promise<RunResult> {
    const { driver, discoveries, archive, blocks } = this;
    const branch = branchAt(parent, driver.frame, plan.mark);
    const { improvements } = archive;
    this.branch = branch;
    this.gain = 0;
    if (branch.from > 0 || plan.mark) blocks.clear();
    try {
      const isOver = await this.playFrames(plan);
      if (isOver) {
        this.features.noteEnding();
        this.stillness.noteEnding();
      }
      const gain = this.gain + Math.min(GAINS.allCells, GAINS.cell * (archive.improvements - improvements));
      return { branch, isOver, lastLive: this.stillness.lastLive, gain, hasRisen: this.notePeak() };
    } finally {
      blocks.scan(branch, driver.frame, this.onFirstRun);
      for (const [kind, frame] of Object.entries(driver.game.runtime.takeReads()))
        discoveries.note(`a new source (${kind})`, Math.min(frame, driver.frame));
      branch.inputs = driver.inputs.slice(branch.from);
      discoveries.endRun(driver.start, branch, driver.frame);
    }
  }

  private notePeak(): boolean {
    const { progress = 0, frame } = this.highest ?? {};
    if (frame !== undefined) this.bestFirst.add({ branch: this.branch, frame, progress, tries: 0 });
    return frame !== undefined;
  }

  /** Calls every hook that a run would in the present frame, since those are the user's code too. */
  readonly callHooks = (): void => {
    const state = this.driver.observe();
    this.hooks.askOfFrame(state);
    this.hooks.askProgress(state);
  };

  /** Plays a given case, as far as the game allows. */
  async follow(played: Case): Promise<void> {
    const { driver } = this;
    const inputs = fromSpans(played.inputs);
    const policy: RunPlan['policy'] = (allowed) => {
      const input = inputs[driver.frame] as Json;
      return !driver.hasMoves || allowed?.some((move) => sameJson(move, input)) ? input : undefined;
    };
    await driver.create(startOf(played));
    await this.play(undefined, { policy, until: inputs.length, limit: inputs.length });
  }

  /** What the features are read from. A state that is one value, such as a hash or a text, says less than the world does. */
  private readable(state: unknown): unknown {
    this.hooks.askProgress(state);
    const { page } = this.driver.game;
    if (page) return page.guide(state);
    return isObject(state) || !isObject(this.driver.world) ? state : this.driver.world;
  }

  /** Takes in the state that a run starts from, and says whether the game is done there. */
  private begin(): boolean {
    const { driver, features } = this;
    const state = driver.observe();
    const isDone = this.hooks.askOfFrame(state);
    features.jumpTo(this.readable(state), driver.frame);
    const { progress } = this.hooks;
    this.highest = progress === undefined ? undefined : { progress };
    this.stillness.beginRun(driver.frame);
    if (driver.frame === 0 && !features.isCalibrating) this.archive.offer(features, this.branch, 0, true);
    return isDone;
  }

  /** Takes in a state of the run, and says whether the game seems to be over there. */
  private read(state: unknown, isDone: boolean): boolean {
    const { driver, features, blocks, stillness, branch } = this;
    const { frame } = driver;
    const isLive = features.read(this.readable(state), frame);
    if (blocks.isDue) blocks.scan(branch, frame, this.onFirstRun);
    for (let record = features.records.pop(); record; record = features.records.pop()) {
      const { prior, history, role } = record.dimension;
      if (record.dimension.field.kind === 'value') this.advances++;
      // Less each time, or grinding for coins would take all the effort.
      const share = prior / Math.sqrt(1 + record.dimension.records++ / 4);
      this.gain += share * GAINS[role !== 'milestone' ? 'position' : history.isOneWay ? 'record' : 'swing'];
      this.discoveries.noteRecord(driver.start.level, record, frame);
    }
    const endsGame = stillness.noteRead(frame, isLive, features.changed);
    if (!endsGame && !isDone && features.changed.length > 0) this.archive.offer(features, branch, frame);
    return endsGame || stillness.hasLasted;
  }

  /** Says whether the game is over. */
  private async playFrames({ policy, until, limit, mash, framesAfterRise }: RunPlan): Promise<boolean> {
    const { driver, features, archive, discoveries, hooks, stillness } = this;
    if (this.begin()) return true;
    let end = until;
    let lastRead = driver.frame;
    let lastInput: Json | undefined;
    while (driver.frame < limit) {
      const isInDoubt = mash !== undefined && stillness.isInDoubt;
      if (driver.frame >= Math.max(end, discoveries.latestFrame + FRAMES_AFTER_NEWS) && !isInDoubt) break;
      const allowed = driver.choices();
      if (allowed?.length === 0) return true;
      const mashes = isInDoubt || (features.isCalibrating && stillness.isSuspect);
      const input = mashes && mash ? mash(allowed) : policy(allowed);
      if (input === undefined) break;
      const result = driver.step(input);
      if (isThenable(result)) await result;

      const { frame } = driver;
      const reads = input !== lastInput || frame - lastRead >= READ_EVERY || driver.hasMoves;
      if (!reads && !hooks.needEveryFrame) continue;
      const state = driver.observe();
      const isDone = hooks.needEveryFrame && hooks.askOfFrame(state);
      if (!reads && !isDone) continue;
      lastInput = input;
      lastRead = frame;
      const { improvements } = archive;
      if ((this.read(state, isDone) && mash) || isDone) return true;
      const rise = (hooks.progress ?? 0) - (this.highest?.progress ?? 0);
      if (rise > 0) this.highest = { progress: hooks.progress as number, frame };
      if (framesAfterRise !== undefined) {
        if (rise < 0) break;
        if (rise > 0) end = frame + framesAfterRise;
      } else if (archive.improvements > improvements) end = Math.max(end, frame + FRAMES_AFTER_CELL);
    }
    return false;
  }
}
