import type { Runner } from '../verify/runner.ts';
import type { Script } from '../verify/script.ts';
import { isCrash, type Trace } from '../verify/trace.ts';
import type { Play } from '../verify/trial.ts';

/** Makes again what a process had played at some moment. */
export type Past = () => Play[];

/** A process that serves a search, and remembers what it has played in case a failure needs that. */
export class Station {
  private readonly runner: Runner;
  /** Recipes, which are far smaller than the cases that they make. */
  private recipes: (() => Play)[] = [];

  constructor(runner: Runner) {
    this.runner = runner;
  }

  get isUsed(): boolean {
    return this.recipes.length > 0;
  }

  past(): Past {
    const { recipes } = this;
    const { length } = recipes;
    return () => recipes.slice(0, length).map((recipe) => recipe());
  }

  async play(script: Script, recipe: () => Play): Promise<Trace> {
    const trace = await this.runner.play(script);
    // The runner goes on in a new process when the game has taken one down.
    if (isCrash(trace.ending) && trace.ending.kind !== 'threw') this.recipes = [];
    else this.recipes.push(recipe);
    return trace;
  }

  close(): Promise<void> {
    return this.runner.close();
  }
}
