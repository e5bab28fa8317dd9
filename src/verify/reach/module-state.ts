import type { Variable } from '../../protocol/experiment.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { unlessUnprobed } from '../cause/experimenter.ts';
import type { Context } from '../context.ts';
import type { TestedCode } from './tested-code.ts';

const MOST_CASES = 4;

/** What the module variables that each case has changed hold after it, in a fresh process. */
async function surveyVariables({ runners, firstPlace }: Context, cases: TestedCode['cases']) {
  const runner = runners.open(firstPlace, ['modules', 'own-state']);
  const scripts = cases.map(
    (one) => ({ case: one, mode: STRAIGHT, experiment: { variables: 'survey' } }) as const,
  );
  const traces = await runner.playAll(scripts).finally(() => runner.close());
  return traces.flatMap((trace, at) => {
    const found: readonly (Variable & { digest?: string })[] = trace?.observations?.variables ?? [];
    return found.map((variable) => ({ ...variable, at }));
  });
}

/** The names of the user's module variables that a source decides. With no `observe`, nothing else would show them. */
export async function findModuleState(context: Context, { cases, unmatched }: TestedCode): Promise<string[]> {
  const { hooks, isolate } = context.info;
  if (unmatched.size > 0 || hooks.includes('observe') || isolate || !context.traits.worldsShareState)
    return [];
  const survey = () => surveyVariables(context, cases.slice(-MOST_CASES));
  const found = (await Promise.all([survey(), survey()]).catch(unlessUnprobed))?.flat() ?? [];
  const unpaired = new Map<string, string>();
  for (const { at, id, digest, name } of found) {
    const key = `${at} ${id} ${digest}`;
    if (digest && !unpaired.delete(key)) unpaired.set(key, name.replace(/^exports\./, ''));
  }
  return [...new Set(unpaired.values())].sort();
}
