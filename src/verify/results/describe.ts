import type { Place } from '../../protocol/places.ts';
import type { Crash } from '../../protocol/trace.ts';
import type { Wording } from '../checks/check.ts';
import { describeConditions } from '../checks/conditions.ts';
import { rulesOf } from '../checks/modes.ts';
import type { Context } from '../context.ts';
import type { RunnerTraits } from '../traits.ts';
import type { Fault } from '../trial/judge.ts';
import type { Trial } from '../trial/trial.ts';
import { despiteEqualStates } from './not-allowed.ts';
import type { Failed } from './report.ts';
import { dayOf } from './wording.ts';

function wordPlace(place: Place, { before, beforeSecond }: Trial, { runners, firstPlace }: Context): Wording {
  if (place.kind === 'engine')
    return [
      runners.engineLabel(firstPlace?.kind === 'engine' ? firstPlace.engine : undefined),
      runners.engineLabel(place.engine),
      `played on ${runners.engineLabel(place.engine)}`,
    ];
  if (place.kind === 'build') {
    const label = place.only ?? 'minified, production';
    const how = { minified: 'minified', production: 'with NODE_ENV set to production' };
    return ['as written', label, `built ${place.only ? how[place.only] : Object.values(how).join(', ')}`];
  }
  if (place.kind === 'locale') {
    const name = [place.language, place.timeZone].filter(Boolean).join(', ');
    return ['this locale', name, `played in a process set to ${name}`];
  }
  const day = place.importedAtMs ? `, imported on ${dayOf(place.importedAtMs)}` : '';
  const imported = place.importedUnder
    ? `; while it is imported, ${describeConditions(place.importedUnder).join(', ')}`
    : day;
  const [first, second] = [before, beforeSecond].map(({ length }) =>
    length > 0 ? 'used process' : 'fresh process',
  ) as [string, string];
  return first === second
    ? ['one process', 'another process', `played in another process${imported}`]
    : [first, second, `played in a ${first} and in a ${second}${imported}`];
}

export function describeRuns(trial: Trial, context: Context): Pick<Failed, 'labels' | 'secondRun'> {
  const { mode, place } = trial.second ?? {};
  const [how, where] = [
    mode && rulesOf(mode).describe(mode, trial.case),
    place && wordPlace(place, trial, context),
  ];
  const [expected, actual, secondRun] = how ?? where ?? ['first run', 'second run', ''];
  const also = mode?.kind === 'rolled-back' && where ? `, ${where[2]}` : '';
  return { labels: { expected, actual }, secondRun: secondRun + also };
}

const SUBJECTS: RunnerTraits['hookNames'] = {
  import: 'importing the simulation',
  timer: 'a timer or a promise',
  invariants: 'an invariant',
  properties: 'a property',
};

export function describeCrash({ kind, hook, message, aside }: Crash, traits?: RunnerTraits): string {
  const subject = traits?.hookNames[hook] ?? SUBJECTS[hook] ?? `\`${hook}\``;
  const what = {
    threw: `threw ${message}`,
    hung: `hung: ${message}`,
    exited: `ended the process: ${message}`,
  }[kind];
  return `${subject} ${what}${aside && hook !== 'timer' ? ' (in the other world, or on mispredicted inputs)' : ''}`;
}

/** What there is to say of a fault besides its verdict and its frame. */
export function describeFault(
  fault: Fault,
  labels: Failed['labels'],
  traits: RunnerTraits,
): string | undefined {
  if (fault.verdict === 'crashed') return describeCrash(fault.crash, traits);
  if (fault.verdict === 'violated' && fault.pairs)
    return `what it returned as \`actual\` differs from \`expected\`${fault.returned.replace('{ expected, actual } as', ', in').replace('{ expected, actual }', '')}`;
  if (fault.verdict === 'violated')
    return fault.returned === 'false' ? undefined : `it returned ${fault.returned}, not true`;
  if (fault.how === 'state') return undefined;
  if (fault.how === 'moves') return despiteEqualStates('moves', 'the two runs allow different moves');
  if (fault.how === 'save-changed') return 'the save changed after it was taken';
  const run = `only one run (${fault.how.startsWith('first') ? labels.expected : labels.actual})`;
  return 'crash' in fault
    ? `${run} failed: ${describeCrash(fault.crash, traits)}`
    : despiteEqualStates('done', `${run} is done at frame ${fault.frame}`);
}
