import { progressOf, reachesGoal } from '../play-hooks.ts';
import { askRule } from '../rule-answer.ts';
import type { Discoveries } from './discoveries.ts';
import type { Driver } from './driver.ts';
import type { Features } from './features.ts';

/** Larger numbers are labels to a field. */
const MOST_PROGRESS = 1e15;

/** Asks what the user has said of a state: `goals`, `invariants`, `done` and `progress`. */
export class UserHooks {
  /** Whether there is anything to ask in each frame. */
  readonly needEveryFrame: boolean;
  /** Of the state that was last read, if the game has that hook. */
  progress: number | undefined;
  private readonly driver: Driver;
  private readonly discoveries: Discoveries;
  private readonly features: Features;
  private readonly goals: { name: string; hint: string }[];
  private readonly rules: [string, (state: unknown) => unknown][];
  private readonly hasProgress: boolean;

  constructor(driver: Driver, discoveries: Discoveries, features: Features) {
    const { simulation } = driver;
    this.driver = driver;
    this.discoveries = discoveries;
    this.features = features;
    this.goals = Object.keys(simulation.goals ?? {}).map((name) => ({ name, hint: `the goal "${name}"` }));
    this.rules = Object.entries(simulation.invariants ?? {});
    this.hasProgress = simulation.progress !== undefined;
    this.needEveryFrame = driver.hasDone || this.goals.length + this.rules.length > 0;
  }

  /** Says whether the game is done. */
  askOfFrame(state: unknown): boolean {
    const { driver, discoveries } = this;
    for (const { name, hint } of this.goals) {
      driver.enter('goals');
      const isReached = reachesGoal(driver.simulation, name, state);
      if (isReached) discoveries.noteGoal(name, driver.frame);
      this.features.setHint(hint, Number(isReached));
    }
    for (const [name, rule] of this.rules) {
      driver.enter('invariants');
      if (!askRule(name, rule, state).holds) discoveries.note(`a state that breaks "${name}"`, driver.frame);
    }
    return driver.isDone(state);
  }

  /** For a state that is about to be read. */
  askProgress(state: unknown): void {
    if (!this.hasProgress) return;
    this.driver.enter('progress');
    const progress = progressOf(this.driver.simulation, state);
    this.progress = progress;
    this.features.setHint('progress', Math.max(-MOST_PROGRESS, Math.min(MOST_PROGRESS, progress)));
  }
}
