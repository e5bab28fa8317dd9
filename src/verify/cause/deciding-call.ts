import { type FirstResults, type RecordedCall, showArgument } from '../../protocol/experiment.ts';
import { gallop } from '../minimize.ts';
import type { Cause } from '../results/report.ts';
import { cutAfter } from '../trial/trial.ts';
import type { ShownPair } from './evidence.ts';
import { type Experimenter, OutOfTime } from './experimenter.ts';
import { callsByKey, type Suspect, type Suspects } from './suspects.ts';

/** A call of the first run, and what it gave in the second. */
interface Differing {
  readonly call: RecordedCall;
  readonly index: number;
  readonly actual: unknown;
}

function listDiffering({ first, second, outcome }: ShownPair, suspect: Suspect): Differing[] {
  const calls = callsByKey(first);
  return (second?.observations?.differing ?? []).flatMap(({ key, index, result }) => {
    const call = suspect.keys.has(key) ? calls.get(key)?.[index] : undefined;
    return call && call.frame <= outcome.frame ? { call, index, actual: result } : [];
  });
}

/** Plays the pair again from its own results, and gives the second run more and more of its own, until they part. */
async function bisect(
  experimenter: Experimenter,
  suspects: Suspects,
  pair: ShownPair,
  differing: Differing[],
) {
  const keys = new Set(differing.map(({ call }) => call.key));
  const calls = [...callsByKey(pair.first)].filter(([key]) => keys.has(key));
  const resultsWith = (own: readonly Differing[]): FirstResults => {
    const table = new Map(calls.map(([key, made]) => [key, made.map(({ result }) => ({ result }))]));
    for (const { call, index, actual } of own) table.get(call.key)?.splice(index, 1, { result: actual });
    return [...table];
  };
  const trial = cutAfter(pair.trial, pair.outcome.frame);
  const agrees = async (count: number) => {
    const extras = {
      first: { experiment: { calls: resultsWith([]) } },
      second: () => ({ experiment: { calls: resultsWith(differing.slice(0, count)) } }),
    };
    return (await experimenter.test(trial, { probes: [suspects.probes], extras, attempts: 1 })) === 'agree';
  };
  return differing[await gallop(differing.length - 1, agrees)];
}

function describe({ kind, name }: Suspect, { call, actual }: Differing): NonNullable<Cause['call']> {
  if (kind === 'sort-order') {
    const [expected, own] = [`order ${call.result}`, `order ${actual}`];
    return { name, arguments: [`${call.arguments[0]} items`], expected, actual: own, frame: call.frame };
  }
  const show = (result: unknown) => (Array.isArray(result) ? `[${result.join(', ')}]` : showArgument(result));
  return {
    name,
    arguments: [...call.arguments],
    expected: show(call.result),
    actual: show(actual),
    frame: call.frame,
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
  const differing = pair ? listDiffering(pair, suspect) : [];
  const lastFrame = differing.at(-1)?.call.frame;
  let deciding = differing.find(({ call }) => call.frame === lastFrame);
  const isCheap = experimenter.sharesProcesses && !experimenter.counterexample.fresh;
  if (pair && byExperiment && isCheap && differing.length > 1) {
    deciding = await bisect(experimenter, suspects, pair, differing).catch((error) =>
      error instanceof OutOfTime ? deciding : Promise.reject(error),
    );
  }
  return deciding && describe(suspect, deciding);
}
