import { importConditions } from '../../protocol/places.ts';
import { fewest } from '../minimize.ts';
import type { Cause } from '../results/report.ts';
import { modeOf, type Trial, withMode } from '../trial/trial.ts';
import type { ShownPair } from './evidence.ts';
import { type Agreement, type Experimenter, OutOfTime } from './experimenter.ts';
import { wordsFor } from './source-words.ts';
import type { Suspect, Suspects } from './suspects.ts';

/** The lines whose async work raced. The runs differ if the work of the first of them alone is left to finish out of turn. */
async function findRaces(experimenter: Experimenter, suspects: Suspects, trial: Trial): Promise<Suspect[]> {
  const started = new Set<Suspect>();
  const races: Suspect[][] = [];
  const test = (reordered: readonly Suspect[]) => {
    const second = { reordered: reordered.flatMap(({ sites }) => [...sites]) };
    const setup = suspects.holding('all', { first: { reordered: [] }, second });
    return experimenter.test(trial, {
      ...setup,
      onAttempt(attempt) {
        setup.onAttempt?.(attempt);
        const { sites = [], races: pairs = [] } = attempt.first.observations ?? {};
        for (const { id, kind } of sites) if (kind === 'async-order') started.add(suspects.at(id) as Suspect);
        for (const pair of pairs) races.push(pair.flatMap((site) => suspects.at(site) ?? []));
      },
    });
  };
  const differs = async (reordered: readonly Suspect[]) => (await test(reordered)) === 'differ';
  await test([]);
  const all = [...started];
  const needed = all.length > 1 && (await differs(all)) ? await fewest(all, differs) : all;
  return [
    ...new Set([...needed, ...races.filter((pair) => pair.some((one) => needed.includes(one))).flat()]),
  ];
}

/** The cause, if the runs agree once their async work finishes in the same order. */
export async function explainAsyncOrder(
  experimenter: Experimenter,
  suspects: Suspects,
): Promise<Cause | undefined> {
  let { trial } = experimenter.counterexample;
  const mode = modeOf(trial);
  const imported = importConditions(trial.second?.place);
  const setup = suspects.holding('all');
  let agreement: Agreement | undefined;
  if (mode.kind === 'hostile' && suspects.startsAsyncWork) {
    const second = { ...mode, asyncOrder: mode.asyncOrder ?? 0 };
    const extras = { ...setup.extras, first: { ...setup.extras?.first, mode: { ...second, turnEvery: 0 } } };
    trial = withMode(trial, second);
    agreement = await experimenter.test(trial, { ...setup, extras });
  } else if (imported?.asyncOrder !== undefined) {
    // The first run's import cannot be given an order, so the second is left to its own too.
    const place = { kind: 'process', importedUnder: { clock: imported.clock } } as const;
    agreement = await experimenter.test({ ...trial, second: { mode, place } }, setup);
  }
  if (agreement !== 'agree') return undefined;
  const racing = await findRaces(experimenter, suspects, trial).catch((error): Suspect[] => {
    if (error instanceof OutOfTime) return [];
    throw error;
  });
  const races = racing.flatMap(({ name, location }) => (location ? { ...location, name } : []));
  return {
    kind: 'async-order',
    confirmed: true,
    ...races[0],
    ...wordsFor({ kind: 'async-order', name: '' }, trial),
    ...(races.length > 0 && { races }),
  };
}

/** The cause, if the runs agree once no garbage is collected between their steps. */
export async function explainGarbage(
  experimenter: Experimenter,
  suspects: Suspects,
  pair: ShownPair | undefined,
): Promise<Cause | undefined> {
  const { trial } = experimenter.counterexample;
  const mode = modeOf(trial);
  if (mode.kind !== 'hostile' || !mode.collectGarbage) return undefined;
  const uncollected = withMode(trial, { kind: 'hostile', clock: mode.clock, turnEvery: mode.turnEvery });
  if ((await experimenter.test(uncollected, suspects.holding('all'))) !== 'agree') return undefined;
  const parting = pair?.outcome.frame ?? 0;
  const collected = pair?.second?.observations?.collected.filter(({ frame }) => frame <= parting) ?? [];
  const nearest = suspects.at(collected.find(({ frame }) => frame === collected.at(-1)?.frame)?.site);
  return {
    kind: 'garbage-collection',
    confirmed: true,
    ...(nearest && { ...nearest.location, name: nearest.name }),
    ...wordsFor({ kind: 'garbage-collection', name: '' }, trial),
  };
}

/** A change between steps that no watched timer explains: the rest of an async function, or I/O. */
export async function explainTurn(
  experimenter: Experimenter,
  suspects: Suspects,
): Promise<Cause | undefined> {
  const { trial } = experimenter.counterexample;
  const mode = modeOf(trial);
  if (mode.kind !== 'hostile' || mode.turnEvery === 0) return undefined;
  const unturned = withMode(trial, { ...mode, turnEvery: 0 });
  if ((await experimenter.test(unturned, suspects.holding('all'))) !== 'agree') return undefined;
  return {
    kind: 'timer',
    confirmed: true,
    summary: 'the game changes between two steps when the event loop turns: some async work is not awaited',
    fix: 'return the promise from `create` or `step`, or do that work in `step` itself',
  };
}
