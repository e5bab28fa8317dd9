import { showArgument } from '../../protocol/experiment.ts';
import { gallop } from '../minimize.ts';
import type { Cause } from '../results/report.ts';
import { type DifferingCall, listDiffering } from './differing-calls.ts';
import type { ShownPair } from './evidence.ts';
import { type Experimenter, OutOfTime } from './experimenter.ts';
import { RecordedPair } from './recorded-pair.ts';
import type { Suspect, Suspects } from './suspects.ts';

/** Gives the second run more and more of its own results, until the runs part. */
async function bisect(
  experimenter: Experimenter,
  suspects: Suspects,
  pair: ShownPair,
  differing: DifferingCall[],
) {
  const recorded = new RecordedPair(
    experimenter,
    suspects,
    pair,
    new Set(differing.map(({ calls }) => calls.key)),
  );
  const agrees = async (count: number) => (await recorded.replay(differing.slice(0, count))) === 'agree';
  return differing[await gallop(differing.length - 1, agrees)];
}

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
  pair: ShownPair | undefined,
  suspect: Suspect,
  byExperiment: boolean,
): Promise<Cause['call']> {
  const differing = pair
    ? listDiffering(pair, pair.outcome.frame).filter(({ calls }) => suspect.keys.has(calls.key))
    : [];
  const lastFrame = differing.at(-1)?.calls.frame;
  let deciding = differing.find(({ calls }) => calls.frame === lastFrame);
  const isCheap = experimenter.sharesProcesses && !experimenter.counterexample.fresh;
  if (pair && byExperiment && isCheap && differing.length > 1) {
    deciding = await bisect(experimenter, suspects, pair, differing).catch((error) =>
      error instanceof OutOfTime ? deciding : Promise.reject(error),
    );
  }
  return deciding && describe(suspect, deciding);
}
