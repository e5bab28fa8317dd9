import { showArgument } from '../../protocol/experiment.ts';
import { gallop } from '../minimize.ts';
import type { Cause } from '../results/report.ts';
import type { DifferingCall } from './differing-calls.ts';
import { type Experimenter, OutOfTime } from './experimenter.ts';
import type { Suspect, Suspects } from './suspects.ts';

function describe(
  { kind, name }: Suspect,
  { calls, offset, actual }: DifferingCall,
): NonNullable<Cause['call']> {
  if (kind === 'sort-order') {
    const [expected, own] = [`order ${calls.results[offset]}`, `order ${actual}`];
    return { name, arguments: [`${calls.arguments[0]} items`], expected, actual: own, frame: calls.frame };
  }
  const show = (result: unknown) => (Array.isArray(result) ? `[${result.join(', ')}]` : showArgument(result));
  return {
    name,
    arguments: [...calls.arguments],
    expected: show(calls.results[offset]),
    actual: show(actual),
    frame: calls.frame,
  };
}

/** The call of this suspect that made the shown runs part. Without `byExperiment`, the one nearest to their parting. */
export async function findDecidingCall(
  experimenter: Experimenter,
  suspects: Suspects,
  lastFrame: number,
  suspect: Suspect,
  byExperiment: boolean,
): Promise<Cause['call']> {
  const { counterexample, sharesProcesses } = experimenter;
  const differing = suspects.callsOf(suspect, lastFrame);
  const nearest = differing.findIndex(({ calls }) => calls.frame === differing.at(-1)?.calls.frame);
  let deciding = differing[nearest];
  if (byExperiment && sharesProcesses && !counterexample.fresh && differing.length > 1) {
    // Gives the second run more and more of its own results, until the runs part.
    const agrees = async (count: number) =>
      (await experimenter.test(
        counterexample.trial,
        suspects.holding('all', {}, differing.slice(0, count)),
      )) === 'agree';
    try {
      // Most often the calls of earlier frames have made no difference.
      const [from, to] = nearest > 0 && !(await agrees(nearest)) ? [0, nearest] : [nearest, differing.length];
      deciding = differing[from + (await gallop(to - from - 1, (count) => agrees(from + count)))];
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
    }
  }
  return deciding && describe(suspect, deciding);
}
