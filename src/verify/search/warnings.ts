import { type Case, countFrames, cutCase } from '../../contract/case.ts';
import type { SimulationInfo } from '../../contract/validate.ts';
import { type RunTime, STRAIGHT } from '../../protocol/script.ts';
import { describeWireLoss } from '../cause/wire.ts';
import { CHECKS } from '../checks/all.ts';
import { daysIn } from '../checks/conditions.ts';
import { JITTER_GAPS } from '../checks/pacing.ts';
import type { Context } from '../context.ts';
import type { Cases } from '../generate/cases.ts';
import type { Reach } from '../results/reach.ts';
import type { CheckResult } from '../results/report.ts';
import { listed } from '../results/wording.ts';
import type { CheckSelection } from '../settings.ts';
import { firstDifference } from '../trial/first-difference.ts';
import { knownOfObserve, observeChangesWorld } from '../trial/observe.ts';
import { MIN_CHANGE_SHARE, type SearchState } from './state.ts';
import { isUnasked } from './verdicts.ts';

const TRIED = { cases: 8, frames: 2400 };
const OBSERVED = { cases: 3, frames: 600 };

/** Whether any of a few cases plays differently on other inputs. Nearly always the first one does. */
export async function usesInputs(
  { samplingRunner: runner }: Context,
  cases: Cases,
  runs: number,
  time: () => RunTime | undefined,
): Promise<boolean> {
  for (let index = 0; index < TRIED.cases; index++) {
    const draw = await cases.draw(index % runs, { time });
    if (draw.notes?.isCut) return true;
    const played = cutCase(draw.case(), TRIED.frames);
    const inputs = (index < runs ? draw : await cases.draw(index, { time }))
      .stream(CHECKS.invariants.stream)
      .otherInputs(countFrames(played.inputs));
    const own = await runner.play({ case: played, mode: STRAIGHT, isCompared: true });
    const other = await runner.play({ case: { ...played, inputs }, mode: STRAIGHT, isCompared: true });
    if (own.ending.kind !== 'completed' || other.ending.kind !== 'completed') return true;
    if (firstDifference(own.digests, other.digests) !== undefined) return true;
  }
  return false;
}

/** Whether `observe` changes the world, in the case that failed `restore` or in the first few of these. */
export async function hasImpureObserve(
  context: Context,
  searched: Context,
  cases: readonly Case[],
): Promise<boolean> {
  if (await knownOfObserve(searched)) return true;
  if (!context.info.hooks.includes('observe')) return false;
  for (const played of cases.slice(0, OBSERVED.cases))
    if (await observeChangesWorld(context.samplingRunner, cutCase(played, OBSERVED.frames))) return true;
  return false;
}

/** Each day needs a process of its own, so a short search gets through only some of them. */
export function noteImportDays({ importReads }: SimulationInfo, state: SearchState): void {
  const days = daysIn(state.counts.cases);
  if (importReads?.calendar !== undefined && days < 366)
    state.notes.set('process', `the game reads the date at import, and only ${days} days of 366 were tried`);
}

/** Without `steps`, a page's pacing is compared only after a stretch of even frames, so a short case has no run of it. */
export function noteShortCases({ page, hooks }: SimulationInfo, state: SearchState): void {
  const { least } = JITTER_GAPS;
  if (page && !hooks.includes('loop') && state.longestFrames < least)
    state.unavailable.set('pacing', {
      check: 'pacing',
      reason: `no case had the ${least} frames that it needs`,
    });
}

/** For a search that has left `build` out only because nobody asked for it. */
export function suggestBuild(context: Context, selection: CheckSelection): string[] {
  const lines = new Set(context.code?.nameReads?.map(({ file, line }) => `${file}:${line}`));
  if (!isUnasked('build', context, selection) || lines.size === 0) return [];
  return [
    `the name of a class or a function is read at ${listed([...lines])}, and a minifier changes such names; try --checks build`,
  ];
}

const OTHER_WAY = /replay|playback|archive|catch_?up|offline/i;

/** For a game whose own replays or shortcuts never ran. */
export function suggestProperty({ info }: Context, { neverRan }: Reach): string[] {
  const names = neverRan
    .filter(({ kind, name }) => kind === 'function' && /^[\w$.]+$/.test(name) && OTHER_WAY.test(name))
    .map(({ name }) => `\`${name}\``);
  return names.length > 0 && info.properties.length === 0
    ? [
        `${listed(names)} never ran; to check that this other way gives what play does, add it under \`properties\``,
      ]
    : [];
}

/** A fault, or a check that another has blocked, leaves no room in its result to say so. */
export function listMissingEngines(
  { missingEngines = [] }: CheckSelection,
  results: readonly CheckResult[],
): string[] {
  const engines = results.find(({ check }) => check === 'engines');
  const said = (engines && 'reason' in engines && engines.reason) || '';
  return missingEngines.filter((sentence) => !said.includes(sentence));
}

/** What makes a match mean less than it seems to. */
export function listWarnings(
  { info, traits }: Context,
  state: SearchState,
  ignoresInputs: boolean,
  impureObserve: boolean,
): string[] {
  const { isClean, changeShare, gettersFail, changedInput } = state;
  const variables = state.tested.moduleState.map((name) => `\`${name}\``);
  return [
    ...info.strayKeys.map((key) => `\`${key}\` is not part of a simulation, and has no effect`),
    ...(state.unmatchedIgnores ?? []).map((path) => `the \`ignore\` path "${path}" never matched anything`),
    isClean &&
      changeShare < MIN_CHANGE_SHARE &&
      `the state hardly changes: in under ${100 * MIN_CHANGE_SHARE}% of the frames of any case; does \`observe\` leave too much out?`,
    ignoresInputs &&
      `the state ignores its inputs: other inputs gave the same frames; ${traits.advice.ignoresInputs}`,
    isClean &&
      variables.length > 0 &&
      `randomness or a clock decides ${listed(variables)} at module level, which is not compared; keep that in the world, or return it from \`observe\``,
    gettersFail &&
      'the game fails when its getters are called, so what they give was not compared; write an `observe` that returns plain data',
    changedInput !== undefined &&
      `\`step\` changes its input, at \`${changedInput}\`; a rollback or a replay that uses the same input again would play differently, so copy it first`,
    ...state.blanks.warnings,
    ...Array.from(state.wireLosses.values(), describeWireLoss),
    impureObserve &&
      '`observe` changes the world: the game plays differently when it is called more or less often; make it only read',
  ].filter((warning) => warning !== false);
}
