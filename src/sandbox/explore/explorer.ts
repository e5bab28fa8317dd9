import { countFrames } from '../../contract/case.ts';
import type { ExplorerSetup, Round, RoundRequest } from '../../protocol/exploration.ts';
import { IDLE, POSITION } from '../../protocol/position.ts';
import { Random } from '../../protocol/random.ts';
import { readForComparing } from '../player/reading.ts';
import { Discoveries } from './discoveries.ts';
import { Driver, type ExploredGame, Stop } from './driver.ts';
import { longCaseFrames, playLongCase } from './long-case.ts';
import { branchAt } from './path.ts';
import { Rewinder } from './rewinder.ts';
import { Schedule } from './schedule.ts';
import type { SearchContext, StartSearch } from './start-search.ts';

const TEN_MINUTES_MS = 600_000;
/** A page's frame takes a hundred times as long to play. */
const TWO_MINUTES_MS = 120_000;
const MOST_LONG_FRAMES = 150_000;
/** The checks play a case about this many times, so this share of the frames takes them as long as exploring did. */
const FRAMES_PER_CHECKED_FRAME = 12;
/** The first is played after this much work, and each later one after four times as much. */
const LONG_CASES = { most: 6, firstAt: 1_500_000 };
const NOTABLE_GROWTH = 1.05;
/** Only so many throws become cases, as more are most likely the same one. */
const MOST_THROWS = 8;
/** After this many in a row, the game's modules are taken to be broken. */
const MOST_THROWS_IN_A_ROW = 100;

/** Explores a game from many starts. It decides by counted work alone, so the same seed explores the same way. */
export class Explorer {
  private readonly setup: ExplorerSetup;
  private readonly context: SearchContext;
  private readonly schedule: Schedule;
  private work = 0;
  private workAtLastNews = 0;
  private workAtLastGrowth = 0;
  private readonly cells = { now: 0, atLastGrowth: 0 };
  private checkableFrames = 0;
  private longCases = 0;
  private throws = 0;
  private throwsInARow = 0;

  constructor(game: ExploredGame, setup: ExplorerSetup) {
    const driver = new Driver(game);
    const stepMs = game.simulation.stepMs ?? 1000 / 60;
    this.setup = setup;
    this.context = {
      idle: setup.idle,
      inputs: [],
      driver,
      random: new Random(setup.seed),
      rewinder: new Rewinder(driver, setup.replaysOnly),
      discoveries: new Discoveries(),
      longFrames: Math.min(
        MOST_LONG_FRAMES,
        Math.max(3000, Math.round((game.page ? TWO_MINUTES_MS : TEN_MINUTES_MS) / stepMs)),
      ),
    };
    this.schedule = new Schedule(this.context, setup.starts);
    this.context.discoveries.forget(setup);
    readForComparing(game);
  }

  private async advance(search: StartSearch): Promise<void> {
    const { context } = this;
    if (!search.isCalibrated) return search.advance();
    const known = this.schedule.takeKnown(search);
    if (known) {
      context.discoveries.isSilent = true;
      await search.follow(known).finally(() => {
        context.discoveries.isSilent = false;
      });
      return;
    }
    const isLongDue =
      this.longCases < LONG_CASES.most && this.work >= LONG_CASES.firstAt * 4 ** this.longCases;
    if (!isLongDue || !this.setup.playsLongCases || longCaseFrames(context) === 0) return search.advance();
    await playLongCase(context, search, ++this.longCases);
  }

  /** A throw is something new too. The checks say whether it is the game's own. */
  private async noteThrow(error: unknown): Promise<void> {
    if (error instanceof Stop) throw error;
    const { driver, discoveries, rewinder } = this.context;
    this.throwsInARow++;
    if (this.throws++ >= MOST_THROWS) return;
    discoveries.note(`throw ${this.throws}`, driver.frame);
    discoveries.endRun(driver.start, { ...branchAt(undefined, 0), inputs: [...driver.inputs] }, driver.frame);
    await rewinder.test('threw');
  }

  private async advanceAny(): Promise<void> {
    const { driver, discoveries, rewinder } = this.context;
    const { failures } = rewinder;
    const search = this.schedule.next();
    const { notable } = discoveries;
    const { frames } = driver;
    const { added } = search.runs.archive;
    const countWork = search.startCounting();
    const { advances } = search.runs;
    try {
      await this.advance(search);
      this.throwsInARow = 0;
    } catch (error) {
      await this.noteThrow(error);
    } finally {
      this.work += countWork();
      this.checkableFrames += (driver.frames - frames) / FRAMES_PER_CHECKED_FRAME;
    }
    const hasGotFurther = search.runs.advances > advances;
    if (hasGotFurther || !search.isCalibrated) search.spentAtLastGain = search.spent;
    if (discoveries.notable > notable) this.workAtLastNews = this.work;
    this.noteCells(search.runs.archive.added - added);
    if (rewinder.failures === failures) return;
    // The cells may hold states that their inputs do not lead to.
    this.schedule.startOver();
    discoveries.forget(this.setup);
  }

  private noteCells(added: number): void {
    const { cells } = this;
    cells.now += added;
    if (cells.now <= NOTABLE_GROWTH * cells.atLastGrowth) return;
    cells.atLastGrowth = cells.now;
    this.workAtLastGrowth = this.work;
  }

  private unreached(): Round['unreached'] {
    const { setup } = this;
    const { driver, discoveries } = this.context;
    const { ranBlocks, reachedGoals } = discoveries;
    if (this.schedule.hasWaiting) return 'a start';
    const missesGoal = Object.keys(driver.simulation.goals ?? {}).some((name) => !reachedGoals.has(name));
    if (missesGoal || setup.sourceBlocks.some((block) => !ranBlocks.has(block))) return 'a target';
    return setup.wantedBlocks.some((block) => !ranBlocks.has(block)) ? 'code' : 'nothing';
  }

  async round({ inputs, known, work, timeMs, stopAt }: RoundRequest): Promise<Round> {
    const { driver, discoveries } = this.context;
    const { game } = driver;
    this.context.inputs.push(...inputs);
    this.schedule.addKnown(known);
    driver.deadlineMs = game.nowMs() + timeMs;
    driver.stopAt = stopAt;
    const from = this.work;
    let ending: Round['ending'];
    try {
      // New code is checked soon, since one round of a slow game takes long.
      while (this.work < from + work && !(this.work > from + work / 8 && discoveries.hasUrgent) && !ending) {
        await this.advanceAny();
        if (this.throwsInARow > MOST_THROWS_IN_A_ROW) ending = 'broken';
      }
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      if (error.why === 'asked')
        return this.report(
          [{ case: driver.case, moments: [], isUrgent: true, hasNewCode: false, news: 'a lost process' }],
          'broken',
        );
      ending = 'time';
    } finally {
      game.position[POSITION.hook] = IDLE;
    }
    if (game.isShortOfMemory()) ending ??= 'memory';
    const finds = discoveries.take(ending || work === 0 ? Infinity : this.checkableFrames);
    for (const find of finds)
      this.checkableFrames = Math.max(0, this.checkableFrames - countFrames(find.case.inputs));
    this.schedule.remember(finds.map((find) => find.case));
    return this.report(finds, ending);
  }

  private report(finds: Round['finds'], ending: Round['ending']): Round {
    const { work, workAtLastNews, workAtLastGrowth } = this;
    const { frames } = this.context.driver;
    return {
      finds,
      work,
      frames,
      workAtLastNews,
      workAtLastGrowth,
      unreached: this.unreached(),
      ...(ending && { ending }),
    };
  }
}
