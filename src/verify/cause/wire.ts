import type { WireLoss } from '../../protocol/trace.ts';
import { fewest } from '../minimize.ts';
import type { Cause } from '../results/report.ts';
import { catchFailure, hookLine, watching } from './code-lines.ts';
import type { Experimenter } from './experimenter.ts';
import { lostField } from './lost-fields.ts';

const FIX =
  'pass your own inputs through the same encoding before you step with them, or make the encoding exact';

export function describeWireLoss({ path, expected, actual }: WireLoss): string {
  return `${path ? `the input's \`${path}\`` : 'the input'} does not survive \`wire\`: ${expected} comes back as ${actual}`;
}

/** For when there is no time to find out more. */
export const suspectWire = ({ context }: Experimenter): Cause => ({
  kind: 'lossy-input',
  confirmed: false,
  ...hookLine(context, 'wire'),
  summary: 'the game plays differently on the inputs that `wire` gives back',
  fix: FIX,
});

/** Lets fields get past `wire` unchanged, to find those whose loss matters. */
export async function explainWire(experimenter: Experimenter): Promise<Cause | undefined> {
  const { trial } = experimenter.counterexample;
  const agreeWith = async (unwired: readonly string[]) =>
    (await experimenter.test(trial, watching({ second: { unwired } }))) === 'agree';
  if (!(await agreeWith(['']))) return undefined;
  const general = { ...suspectWire(experimenter), confirmed: true };
  const losses = (await catchFailure(experimenter, watching({})))?.second?.wireLosses ?? [];
  const agreeWithout = (lost: readonly WireLoss[]) => agreeWith(lost.map(({ path }) => path));
  const isExplained = losses.length > 0 && (await agreeWithout(losses));
  const needed = isExplained ? await fewest(losses, agreeWithout) : losses;
  const [chief] = needed;
  if (!chief)
    return {
      ...general,
      summary: `${general.summary}, although their values are equal: the order of their keys or their class may differ, or \`wire\` uses one object again`,
    };
  return {
    ...general,
    name: chief.path,
    summary: `${describeWireLoss(chief)}, in frame ${chief.frame}`,
    fields: needed.map(lostField),
  };
}
