import { type Case, type CaseStart, countFrames, type Json } from '../../contract/case.ts';
import type { Random } from '../../protocol/random.ts';
import type { Discoveries } from './discoveries.ts';
import type { Driver } from './driver.ts';
import { inputsTo } from './path.ts';
import { HOLDS, Policies } from './policy.ts';
import type { Rewinder } from './rewinder.ts';
import { Runs, type SearchStyle } from './runs.ts';
import { Selection } from './selection.ts';

/** What the searches of all starts share. */
export interface SearchContext {
  readonly idle: Json;
  /** Samples of `input`. More may come with each round. */
  readonly inputs: Json[];
  readonly driver: Driver;
  readonly random: Random;
  readonly rewinder: Rewinder;
  readonly discoveries: Discoveries;
  /** Ten minutes of this game, or two of a page. */
  readonly longFrames: number;
}

const CALIBRATION = { runs: 10, frames: 500 };
/** Coming back to a state is paid for once, and then this many runs go on from it, or more if it was far. */
const RUNS_PER_RETURN = 3;
/** The work that costs a choice 1. Every run informs the choice of a policy, so that has a longer memory. */
const UNIT_WORK = { policy: 20_000, selection: 12_000 };
/** A run leaves the way to its cell up to this many frames early, since the state itself may be doomed already. */
const BACK = { chance: 0.5, frames: 60 };
/** A large state needs no fewer frames than a small one, so its work counts for no more than this in each. */
const MOST_WORK_PER_FRAME = 60;
/** The share of the frames for a game with `progress`, the runs for each return, and the frames that cost a choice 1. */
const BEST_FIRST = { share: 0.75, runs: 3, unitFrames: 600 };
/** Added to the tries of a state that cannot be returned to, so that it is hardly chosen again. */
const UNUSABLE_TRIES = 100;
const RETURNS_PER_MEASURE = 256;

/** Explores one level with one seed: it returns to a state that has been tried least, and plays on. */
export class StartSearch {
  readonly start: CaseStart;
  readonly runs: Runs;
  readonly policies: Policies;
  /** Its own work in all, and when it last got further. */
  spent = 0;
  spentAtLastGain = 0;
  /** No run goes past this frame. */
  limit: number;
  private readonly context: SearchContext;
  private readonly selection: Selection;
  private readonly frames = { onBest: 0, onCells: 0 };
  private calibrated = 0;
  private returns = 0;
  private classifiesAt = 0;

  constructor(context: SearchContext, start: CaseStart, style: SearchStyle) {
    this.context = context;
    this.start = start;
    this.runs = new Runs(context.driver, context.discoveries, style);
    this.policies = new Policies(context.random, context.inputs, context.idle);
    this.selection = new Selection(context.random, this.runs.archive, this.runs.features);
    this.limit = context.longFrames;
  }

  get isCalibrated(): boolean {
    return this.calibrated >= CALIBRATION.runs;
  }

  /** Gives a function that adds the work since now to `spent`, and returns it. */
  startCounting(): () => number {
    const { driver } = this.context;
    const [work, { frames }] = [driver.work + this.runs.work, driver];
    return () => {
      const counted =
        100 + Math.min(driver.work + this.runs.work - work, (driver.frames - frames) * MOST_WORK_PER_FRAME);
      this.spent += counted;
      return counted;
    };
  }

  /** Does a small piece of work. */
  async advance(): Promise<void> {
    if (!this.isCalibrated) return this.calibrate();
    if (this.spent >= this.classifiesAt) {
      this.runs.features.classify();
      this.classifiesAt = this.spent * 1.5;
    }
    this.runs.archive.makeRoom();
    const { driver } = this.context;
    const { frames } = this;
    const isBestDue =
      !this.runs.bestFirst.isEmpty && frames.onBest < BEST_FIRST.share * (frames.onBest + frames.onCells);
    const before = driver.frames;
    await (isBestDue ? this.playFromBest() : this.returnAndPlay());
    frames[isBestDue ? 'onBest' : 'onCells'] += 1 + driver.frames - before;
  }

  /** One run of blind play, from which the fields are sorted. */
  private async calibrate(): Promise<void> {
    const { runs, policies } = this;
    const policy = policies.holding(HOLDS[this.calibrated++ % HOLDS.length] as (typeof HOLDS)[number]);
    await this.context.driver.create(this.start);
    await runs.play(undefined, { policy, until: CALIBRATION.frames, limit: this.limit, mash: policies.mash });
    if (this.calibrated <= 2) this.context.driver.measure();
    if (this.isCalibrated) {
      runs.features.classify();
      runs.blocks.dropCommon();
    }
  }

  /** Gives the states of a case their cells, so that play goes on from them. */
  async follow(known: Case): Promise<void> {
    this.limit = Math.max(this.limit, countFrames(known.inputs) + (this.context.longFrames >> 2));
    await this.runs.follow(known);
  }

  /** Goes back to a peak of `progress`, and tries to get higher. */
  private async playFromBest(): Promise<void> {
    const { driver, random, rewinder, discoveries } = this.context;
    const { runs, policies, limit } = this;
    const peak = runs.bestFirst.select();
    const { branch, frame } = peak;
    if (frame >= limit || !(await rewinder.goTo(this.start, branch, inputsTo(peak), frame))) {
      peak.tries += UNUSABLE_TRIES;
      return;
    }
    const mark = await rewinder.mark();
    const { notable } = discoveries;
    const ran = discoveries.ranBlocks.size;
    for (let count = 0; count < (mark ? BEST_FIRST.runs : 1) && discoveries.notable === notable; count++) {
      if (mark && count > 0) await rewinder.restore(mark, frame);
      const { hold, frames, credit } = runs.bestFirst.choices.choose(random);
      peak.tries++;
      const plan = {
        policy: policies.holding(hold),
        until: frame + frames,
        framesAfterRise: frames,
        limit,
        mark,
      };
      const { hasRisen } = await runs.play(branch, plan);
      for (const choice of credit)
        choice.add(Number(hasRisen), (driver.frame - frame) / BEST_FIRST.unitFrames);
      if (hasRisen) break;
    }
    await this.testReturn(notable, ran);
  }

  /** `notable` and `ran` are the counts of news and of blocks before the runs. */
  private async testReturn(notable: number, ran: number): Promise<void> {
    const { rewinder, discoveries } = this.context;
    if (discoveries.notable > notable || rewinder.isTestDue)
      await rewinder.test({
        blocks: [...discoveries.ranBlocks.keys()].slice(ran),
        callHooks: this.runs.callHooks,
      });
  }

  private async returnAndPlay(): Promise<void> {
    const { driver, random, rewinder, discoveries } = this.context;
    const { runs, policies } = this;
    const selected = this.selection.select(runs.blocks.cells);
    const cell = selected?.cell;
    const way = cell ? inputsTo(cell) : [];
    const back = cell && random.chance(BACK.chance) ? random.logBetween(1, BACK.frames) : 0;
    const from = Math.max(0, way.length - back);
    const parent = cell?.branch;
    if (cell) cell.tries++;

    const workNow = () => driver.work + runs.work;
    const atStart = workNow();
    if (from >= this.limit || !(await rewinder.goTo(this.start, parent, way, from))) {
      if (cell) cell.tries += UNUSABLE_TRIES;
      return;
    }
    if (++this.returns % RETURNS_PER_MEASURE === 0) driver.measure();
    const mark = await rewinder.mark();
    const enough = 2 * workNow() - atStart;
    const { notable } = discoveries;
    const ran = discoveries.ranBlocks.size;
    let gain = 0;
    for (let count = 0; count === 0 || (mark && (count < RUNS_PER_RETURN || workNow() < enough)); count++) {
      const before = workNow();
      const restoring = mark && count > 0 && rewinder.restore(mark, from);
      if (restoring) await restoring;
      const { policy, frames, credit } = policies.choose(way, from);
      const plan = { policy, until: from + frames, limit: this.limit, mash: policies.mash, mark };
      const run = await runs.play(parent, plan);
      for (const choice of credit) choice.add(run.gain, (workNow() - before) / UNIT_WORK.policy);
      gain += run.gain;
      // News is tested at once, since it is never news again.
      if (discoveries.notable > notable) break;
    }
    await this.testReturn(notable, ran);
    for (const choice of selected?.credit ?? [])
      choice.add(gain, (workNow() - atStart) / UNIT_WORK.selection);
  }
}
