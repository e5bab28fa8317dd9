import type { Json } from '../../contract/case.ts';
import type { FieldPath, Write } from '../../protocol/experiment.ts';
import type { Difference } from '../../state/diff.ts';
import { parseIndex, parsePath } from '../../state/path.ts';
import { otherLocalOf } from '../checks/modes.ts';
import type { Context } from '../context.ts';
import {
  differingSettings,
  nameSetting,
  ownLocal,
  type Setting,
  showSetting,
  withSettingsOf,
} from '../locals.ts';
import { fewest } from '../minimize.ts';
import type { Cause, Failed } from '../results/report.ts';
import { listed } from '../results/wording.ts';
import { withOtherLocal } from '../shrink/locals.ts';
import { cutAfter, modeOf, type Trial } from '../trial/trial.ts';
import { hookLine, locateWrite, watching } from './code-lines.ts';
import { type Experimenter, unlessUnprobed } from './experimenter.ts';
import { diffWorlds, findNeededFields, inWorld } from './hidden-fields.ts';
import { findParting, lineOf } from './parting.ts';
import { inBoth } from './suspects.ts';

const ARITHMETIC = /[\w)] ?[-+*/%^] ?[\w(]/;

const playersOf = (trial: Trial) => [ownLocal(trial.case), otherLocalOf(modeOf(trial)) as Json] as const;

/** The part of a cause that names these settings, and the words for them. */
function describeSettings(trial: Trial, settings: readonly Setting[]) {
  const [own, other] = playersOf(trial);
  const fields = settings.map((setting) => ({
    path: nameSetting(setting),
    before: showSetting(own, setting),
    after: showSetting(other, setting),
    how: 'changed' as const,
  }));
  const text = listed(fields.map(({ path, before, after }) => `\`${path}\` (${before} or ${after})`));
  return { text, cause: { kind: 'local-state', name: fields[0]?.path, fields } as const };
}

/** The fewest settings that make the runs differ. Nothing if they differ even for one and the same player. */
async function findSettings(experimenter: Experimenter): Promise<Setting[] | undefined> {
  const { trial } = experimenter.counterexample;
  const [own, other] = playersOf(trial);
  if ((await experimenter.test(withOtherLocal(trial, own))) !== 'agree') return undefined;
  const differsWith = async (settings: readonly Setting[]) =>
    (await experimenter.test(withOtherLocal(trial, withSettingsOf(other, settings, own)))) === 'differ';
  const settings = differingSettings(own, other);
  return settings.length > 1 ? fewest(settings, differsWith) : settings;
}

/** A field outside the state that has come to differ in play, and that makes the last step differ. */
async function findHiddenField(
  experimenter: Experimenter,
  frame: number,
  atStart: readonly Difference[],
): Promise<FieldPath | undefined> {
  if (frame < 2 || experimenter.context.traits.localIsWindow) return undefined;
  // What has been the same two values from the start is the settings themselves, wherever the game keeps them.
  const settings = new Set(atStart.map((difference) => JSON.stringify(difference)));
  const later = (await diffWorlds(experimenter, frame - 1)).filter(
    (one) => !settings.has(JSON.stringify(one)),
  );
  const [needed] = await findNeededFields(experimenter, frame - 1, later);
  return needed && inWorld(needed);
}

/** Of a hook's traced expressions, the last that gives `value` on a line which assigns to a field of this name. */
function findAssignment(
  { lines }: Context,
  traced: readonly Write[],
  path: string,
  value: string,
): Write | undefined {
  const name = parsePath(path).findLast((key) => parseIndex(key) === undefined) ?? '';
  const assigns = new RegExp(String.raw`\b${name.replace(/\W/g, '\\$&')}(\[.*\])?\s*(:|[-+*/%|&^?]*=(?!=))`);
  return traced.findLast((write) => {
    const at = write.value === value ? lines.locate(write.stack.slice(0, 1)) : undefined;
    return at !== undefined && assigns.test(lines.lines(at.file)[at.line - 1] ?? '');
  });
}

/** Where `create` works a hidden field out from the settings, if that field is what makes the runs differ. */
async function findEntry(
  experimenter: Experimenter,
  atStart: readonly Difference[],
): Promise<Failed['write']> {
  const { context, counterexample } = experimenter;
  const [own, other] = playersOf(counterexample.trial);
  const values = differingSettings(own, other).map((setting) =>
    [own, other].map((player) => showSetting(player, setting)).join(),
  );
  if (atStart.length === 0) return undefined;
  const setup = watching(inBoth({ tracedHook: 'create' }, 'code'));
  const { last } = await experimenter.testWithAttempt(cutAfter(counterexample.trial, 0), setup);
  const entryOf = ({ path, actual }: Difference) =>
    locateWrite(
      context,
      findAssignment(context, last.second?.observations?.traced ?? [], path, actual),
      path,
    );
  // A setting that is only kept says less than the line that acts on it. A field may also have its values by chance.
  const isKept = (field: Difference) => {
    const { file = '', line = 0 } = entryOf(field) ?? {};
    const isWorkedOut = ARITHMETIC.test(context.lines.lines(file)[line - 1] ?? '');
    return values.includes([field.expected, field.actual].join()) && !isWorkedOut;
  };
  const [field] = atStart.every(isKept) ? [] : await findNeededFields(experimenter, 0, atStart);
  return field && !isKept(field) ? entryOf(field) : undefined;
}

function wordsFor(
  { context, counterexample }: Experimenter,
  settings: string,
): Pick<Cause, 'summary' | 'fix'> {
  if (context.traits.localIsWindow)
    return {
      summary: `the state depends on the window's ${settings}`,
      fix: 'give the game a size of its own and scale only the drawing, or leave what follows the window out of `observe`',
    };
  return counterexample.fault.frame === 0
    ? {
        summary: `a new world's state already depends on the player's ${settings}`,
        fix: "leave the settings, and all that is only this player's, out of `observe`, and make the rest alike for every player",
      }
    : {
        summary: `the state depends on the player's own ${settings}`,
        fix: "let a player's settings decide only what that player sees and hears, with a generator of its own, and send as an input whatever a player may decide",
      };
}

/** For when there is no time to find out which setting matters. */
export function suspectLocal(experimenter: Experimenter): Cause {
  const { trial } = experimenter.counterexample;
  const { text, cause } = describeSettings(trial, differingSettings(...playersOf(trial)));
  return { ...cause, confirmed: false, ...wordsFor(experimenter, text) };
}

export async function explainLocal(experimenter: Experimenter, result: Failed): Promise<Cause | undefined> {
  const { context, counterexample } = experimenter;
  const settings = await findSettings(experimenter);
  if (!settings) return undefined;
  const { text, cause } = describeSettings(counterexample.trial, settings);
  // The other settings would only lead to branches that do not matter.
  const [own, other] = playersOf(counterexample.trial);
  const trial = withOtherLocal(counterexample.trial, withSettingsOf(other, settings, own));
  experimenter.counterexample = { ...counterexample, trial };
  const { localIsWindow } = context.traits;
  const atStart = localIsWindow ? [] : await diffWorlds(experimenter, 0);
  const entry = await findEntry(experimenter, atStart).catch(unlessUnprobed);
  const hidden = entry ? undefined : await findHiddenField(experimenter, result.frame, atStart);
  const { branch, write } = entry ? {} : await findParting(experimenter, result, { hidden });
  if (entry) result.write = entry;
  const create = result.frame === 0 && !localIsWindow ? hookLine(context, 'create') : undefined;
  return {
    ...cause,
    confirmed: true,
    ...lineOf(entry ?? branch ?? write ?? create),
    ...wordsFor(experimenter, text),
  };
}

/** The cause, if a save loads well for the player who made it, and not for another. */
export async function explainLateJoin(experimenter: Experimenter): Promise<Cause | undefined> {
  const { context, counterexample } = experimenter;
  const mode = modeOf(counterexample.trial);
  if (mode.kind !== 'rolled-back' || mode.local === undefined) return undefined;
  const settings = await findSettings(experimenter);
  if (!settings) return undefined;
  const { text, cause } = describeSettings(counterexample.trial, settings);
  return {
    ...cause,
    confirmed: true,
    ...hookLine(context, mode.rollbacks[0]?.hook ?? 'load'),
    summary: `a save loads well only for the player who made it, and not for one with another ${text}`,
    fix: "save the state as it is for every player, and not from one player's side; when loading, use `local` only for what `observe` leaves out",
  };
}
