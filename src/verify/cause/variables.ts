import type { Experiment, Variable, Write } from '../../protocol/experiment.ts';
import { fewest } from '../minimize.ts';
import type { Attempt } from '../trial/trial-runner.ts';
import { watching, writesOf } from './code-lines.ts';
import type { Experimenter, Setup } from './experimenter.ts';
import { type Additions, inBoth } from './suspects.ts';

/** The same for finding a variable and for watching it, so that one bundle serves both. */
export const VARIABLE_PROBES = ['modules', 'code'] as const;

/**
 * The module-level variables whose changes by other worlds, or by `view`, have to be taken back for the runs to agree.
 * `writes` are those that the two runs made to the first of them.
 */
export async function findVariables(
  experimenter: Experimenter,
  hold: (more: Additions) => Setup = watching,
): Promise<{ variables: Variable[]; writes?: Write[][] | undefined }> {
  const test = (experiment: Experiment) =>
    experimenter.testWithAttempt(experimenter.counterexample.trial, {
      ...hold(inBoth(experiment, ...VARIABLE_PROBES)),
      needsOwnProcesses: true,
    });
  const tracesOf = ({ first, second }: Attempt) => [first, second];
  const survey = await test({ variables: 'survey' });
  const seen = tracesOf(survey.last).flatMap((trace) => trace?.observations?.variables ?? []);
  const changed = [...new Map(seen.map((variable) => [variable.id, variable])).values()];
  let writes: Write[][] | undefined;
  // The last test that agrees is that of the variables which are needed, so it spares a process for their writes.
  const agreeWith = async (held: readonly Variable[]) => {
    const ids = held.map(({ id }) => id);
    const { agreement, last } = await test({
      variables: ids,
      writes: { of: 'variable', paths: ids.slice(0, 1), after: -1, deep: true },
    });
    if (agreement === 'agree') writes = tracesOf(last).map(writesOf);
    return agreement === 'agree';
  };
  if (survey.agreement !== 'differ' || changed.length === 0 || !(await agreeWith(changed)))
    return { variables: [] };
  return { variables: await fewest(changed, agreeWith), writes };
}
