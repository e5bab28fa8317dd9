import type { FieldPath } from '../../protocol/experiment.ts';
import { type Difference, diffSnapshots } from '../../state/diff.ts';
import { fewest } from '../minimize.ts';
import { isExact } from '../trial/counterexample.ts';
import { cutAfter } from '../trial/trial.ts';
import { catchFailure, watching } from './code-lines.ts';
import type { Experimenter } from './experimenter.ts';
import { MAX_COMPARED } from './lost-fields.ts';
import { inBoth } from './suspects.ts';

/** How the two runs' whole worlds differ when this frame is over, with all that `observe` leaves out. */
export async function diffWorlds(experimenter: Experimenter, frame: number): Promise<Difference[]> {
  if (frame < 0) return [];
  const { counterexample } = experimenter;
  const setup = watching(inBoth({ worldAt: frame }));
  // Only a failure that takes luck has to be seen to the end.
  const attempt = isExact(counterexample)
    ? (await experimenter.testWithAttempt(cutAfter(counterexample.trial, frame), setup)).last
    : await catchFailure(experimenter, setup);
  const [expected, actual] = [attempt?.first, attempt?.second].map(
    (trace) => trace?.observations?.worlds.at(-1)?.world,
  );
  return expected && actual ? diffSnapshots(expected, actual, MAX_COMPARED).differences : [];
}

export const inWorld = ({ path }: Pick<Difference, 'path'>): FieldPath => ({ of: 'world', path });

/** The fewest of these fields whose values from the first run, in this frame, make the second go on alike. None if all do not. */
export async function findNeededFields(
  experimenter: Experimenter,
  frame: number,
  differences: readonly Difference[],
): Promise<Difference[]> {
  const agreeWith = async (moved: readonly Difference[]) => {
    const transfer = (as: 'from' | 'to') => ({ transfer: { frame, as, fields: moved.map(inWorld) } });
    const setup = watching({ first: transfer('from'), second: transfer('to') });
    return (await experimenter.test(experimenter.counterexample.trial, setup)) === 'agree';
  };
  return differences.length > 0 && (await agreeWith(differences)) ? fewest(differences, agreeWith) : [];
}
