import { countFrames } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { Variable, Write } from '../../protocol/experiment.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { rulesOf } from '../checks/modes.ts';
import type { Context } from '../context.ts';
import type { FoundCause } from '../holding/causes.ts';
import type { Cause, Failed, Location } from '../results/report.ts';
import { count } from '../results/wording.ts';
import { otherWorlds, type Trial, withoutHistory, withoutSecond } from '../trial/trial.ts';
import { holdAll } from './calls.ts';
import { catchFailure, locateWrite, watching, writesOf } from './code-lines.ts';
import { type Experimenter, unlessUnprobed } from './experimenter.ts';
import { inBoth, type Suspects } from './suspects.ts';
import { findVariables, VARIABLE_PROBES } from './variables.ts';

/** The same two runs, each alone in a fresh process. */
export function isolated(trial: Trial): Trial {
  const { mode = STRAIGHT, place = { kind: 'process' } as const } = trial.second ?? {};
  return {
    ...withoutHistory(trial),
    second: { mode: rulesOf(mode).otherCase ? STRAIGHT : mode, place },
  };
}

/** For a variable that only the worlds before this one write. */
async function findEarlierWrite(experimenter: Experimenter, { id }: Variable): Promise<Write | undefined> {
  const { trial } = experimenter.counterexample;
  const writes = { of: 'variable', paths: [id], after: -1, deep: true } as const;
  const setup = { ...watching(inBoth({ writes }, ...VARIABLE_PROBES)), needsOwnProcesses: true, attempts: 1 };
  for (const played of otherWorlds(trial).slice(0, 2)) {
    const alone = { ...withoutSecond(withoutHistory(trial)), case: played };
    const [write] = writesOf((await catchFailure(experimenter, setup, alone))?.first);
    if (write) return write;
  }
  return undefined;
}

function declarationOf(context: Context, { name, declared }: Variable): Location | undefined {
  if (!declared) {
    // A global is declared nowhere, so it is looked for by its key, or by its symbol's description.
    const key = /^globalThis(?:\.([\w$]+)|\[Symbol\((.+)\)\])/.exec(name);
    const text = (key?.[1] ?? key?.[2])?.replace(/\W/g, '.');
    return text ? context.lines.findLine(new RegExp(`[.'"\`]${text}\\b`)) : undefined;
  }
  const location = context.lines.locate([declared]);
  const key = name.includes('.') && name.split('.').at(-1)?.replace(/[^\w]/g, '.');
  if (!location || !key) return location;
  // A CommonJS module's exports are declared nowhere in particular, so the whole file is searched for the field.
  const isExported = name.startsWith('exports.');
  const field = context.lines.findLine(
    new RegExp(`\\b${key}\\b\\s*[:=]`),
    isExported ? { ...location, line: 1 } : location,
  );
  return field && (isExported || field.line < location.line + 20) ? field : location;
}

function leastDisturbance(trial: Trial): string {
  const others = otherWorlds(trial);
  if (others.length === 0) return 'playing this case once before is enough to disturb it';
  const frames = others.reduce((sum, { inputs }) => sum + countFrames(inputs), 0);
  const who = others.length === 1 ? 'another world only has' : `${others.length} other worlds only have`;
  return `${who} to ${frames === 0 ? 'be created' : `play ${count(frames, 'frame')}`} to disturb this one`;
}

function fixFor(places: readonly (Location | undefined)[], { info, holding }: Context): string {
  if (info.isolate || holding.modules)
    return 'keep that state in the world or in a module: `isolate` does not renew `globalThis`';
  const forPackage =
    'add `isolate: true` to the simulation, which gives each world its own copy of the modules, or keep that state out of what you observe';
  if (places.some((place) => /(^|\/)node_modules\//.test(place?.file ?? '')))
    return `that state is a package's, so ${forPackage}`;
  const inWorld = 'keep that state in the world';
  return places.length > 0 ? inWorld : `${inWorld}, or if it is a package's, ${forPackage}`;
}

const nameOf = ({ name }: Variable) => name.replace(/^exports\./, '');

/** `more` ends the summary. */
function causeOf(
  { context, counterexample }: Experimenter,
  variables: readonly Variable[],
  more = '',
): Cause {
  const names = variables.map(nameOf);
  const where = variables.every(({ declared }) => declared) ? ' at module level' : '';
  const what = names[0] ? `\`${names.join('` and `')}\`${where}` : 'state outside themselves';
  const places = variables.map((variable) => declarationOf(context, variable));
  return {
    kind: 'shared-state',
    confirmed: true,
    ...places[0],
    ...(names[0] && { name: names[0] }),
    summary: `worlds share ${what}: freshly loaded modules agree and used ones do not, and ${leastDisturbance(counterexample.trial)}${more}`,
    fix: fixFor(places, context),
  };
}

/** The cause, if the runs agree once the modules' variables are put back, or else once each run has a fresh process. */
export async function explainSharedState(
  experimenter: Experimenter,
  suspects: Suspects,
  result: Pick<Failed, 'write'>,
): Promise<FoundCause | undefined> {
  const { context, counterexample } = experimenter;
  let unnamed = '';
  const hold = suspects.holding.bind(suspects, 'all');
  const found = !context.traits.worldsShareState
    ? undefined
    : await findVariables(experimenter, hold).catch((error) => {
        // Not every dependency can be bundled for probing, and the cause stands without its variable.
        if (!(error instanceof Refusal)) throw error;
        unnamed = `; the variable was not looked for, as ${error.message}`;
        return undefined;
      });
  const { variables = [], writes = [] } = found ?? {};
  const [chief] = variables;
  const agreesApart = async () =>
    (await holdAll(experimenter, suspects, isolated(counterexample.trial), { fresh: true })).agreement ===
    'agree';
  if (!chief && !(await agreesApart())) return undefined;
  const written =
    chief && (writes.flat()[0] ?? (await findEarlierWrite(experimenter, chief).catch(unlessUnprobed)));
  const write = locateWrite(context, written, chief && nameOf(chief));
  if (write) result.write = write;
  return {
    ...causeOf(experimenter, variables, unnamed),
    shared: variables.map((variable) => ({ id: variable.id, cause: causeOf(experimenter, [variable]) })),
  };
}
