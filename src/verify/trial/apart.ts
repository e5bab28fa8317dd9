import type { Runner } from '../../protocol/runner.ts';
import { CHECKS } from '../checks/all.ts';
import type { Context } from '../context.ts';
import { type Counterexample, isCertain, measure } from './counterexample.ts';
import { cutAtFault, type Fault } from './judge.ts';
import { type Trial, withoutHistory } from './trial.ts';

/** Plays every other script of a batch in a second process, at the same time. */
function inTwoProcesses(open: () => Runner): Runner {
  const runners: Runner[] = [open()];
  const runnerFor = (at: number) => {
    runners[at % 2] ??= open();
    return runners[at % 2] as Runner;
  };
  return {
    play: (script) => runnerFor(0).play(script),
    playAll: (scripts) => Promise.all(scripts.map((script, at) => runnerFor(at).play(script))),
    close: async () => void (await Promise.all(runners.map((runner) => runner.close()))),
  };
}

/**
 * For a game that is slow to play. If a divergence also shows with each run in a process of its own, it needs nothing
 * that one leaves to the other. Gives it then with a context in which two runs play side by side, and a first run is
 * not played again for each experiment.
 */
export async function confirmApart(
  context: Context,
  trial: Trial,
  fault: Fault,
): Promise<{ context: Context; counterexample: Counterexample } | undefined> {
  const { runners, traits } = context;
  const needsHistory = trial.check === 'process' || trial.check === 'interleave';
  if (fault.verdict !== 'diverged' || needsHistory || CHECKS[trial.check].holdsWholeKinds) return undefined;
  const apart: Context = {
    ...context,
    traits: { ...traits, worldsShareState: false },
    runners: { ...runners, open: (...where) => inTwoProcesses(() => runners.open(...where)) },
  };
  const found = await measure(apart, cutAtFault(withoutHistory(trial), fault), fault, false);
  if (!isCertain(found.rate)) return undefined;
  return { context: apart, counterexample: { ...found, trial: cutAtFault(found.trial, found.fault) } };
}
