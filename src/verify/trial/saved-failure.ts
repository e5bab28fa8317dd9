import * as v from 'valibot';
import { countFrames, type Json } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import { CHECK_NAMES, type HoldName } from '../../contract/simulation.ts';
import { dependsOnSeeds } from '../../contract/validate.ts';
import { PLACE_FIELDS } from '../../protocol/places.ts';
import { caseSchema, MODE_FIELDS, type PlayMode, unionSchema, whole } from '../../protocol/play-modes.ts';
import { type RunSeed, runSeed } from '../../protocol/run-seed.ts';
import type { FailureReplay } from '../../replay/replay.ts';
import type { Play } from '../checks/check.ts';
import { rulesOf } from '../checks/modes.ts';
import { USUAL_HANG_SECONDS } from '../context.ts';
import { type StoredHolding, storedHolding } from '../holding/stored.ts';
import { isHang } from './confirm.ts';
import type { Counterexample } from './counterexample.ts';
import { isFatal } from './judge.ts';
import { marksOf, modeOf, type Trial } from './trial.ts';

// Format 1 calls a mode `manner`.
const manner = unionSchema(MODE_FIELDS);
const fromFile = <Stored extends { manner: PlayMode }>({ manner: mode, ...rest }: Stored) => ({
  mode,
  ...rest,
});
const toFile = <Run extends { mode: PlayMode }>({ mode, ...rest }: Run) =>
  'case' in rest ? { ...rest, manner: mode } : { manner: mode, ...rest };
const plays = v.optional(v.array(v.object({ case: caseSchema, manner, seed: v.exactOptional(runSeed) })), []);

const failure = v.object({
  check: v.picklist(CHECK_NAMES),
  verdict: v.picklist(['diverged', 'violated', 'crashed']),
  invariant: v.exactOptional(v.string()),
  second: v.exactOptional(v.object({ manner, place: v.exactOptional(unionSchema(PLACE_FIELDS)) })),
  seeds: v.exactOptional(v.tuple([runSeed, runSeed])),
  importSeed: v.exactOptional(runSeed),
  getters: v.exactOptional(v.object({ skip: v.array(v.string()), budget: whole(1, 1e9) })),
  callsGoals: v.exactOptional(v.literal(true)),
  onlyInvariant: v.exactOptional(v.string()),
  held: v.exactOptional(storedHolding),
  before: plays,
  beforeSecond: plays,
  hangSeconds: v.exactOptional(v.pipe(v.number(), v.gtValue(0), v.maxValue(USUAL_HANG_SECONDS))),
  fresh: v.boolean(),
  reproduced: v.object({ failures: whole(0, 1e9), attempts: whole(1, 1e9) }),
});

/** What a failure's two runs held. */
export interface HeldInFailure {
  readonly hold?: readonly HoldName[] | undefined;
  readonly held?: StoredHolding | undefined;
  readonly importSeed?: RunSeed | undefined;
}

/** A failure as its file tells it: what to run, and how hard to try. */
export interface SavedFailure extends Omit<Counterexample, 'fault'>, HeldInFailure {
  readonly invariant: string | undefined;
  /** For a hang that was found under a shorter limit than the usual one: that limit. */
  readonly hangSeconds?: number;
}

/** A trial with the keys that its file has. */
export function storedTrial(trial: Trial) {
  const { second, comparesAt: _, secondEndsAt: __, before, beforeSecond, ...rest } = trial;
  return {
    ...rest,
    ...(second && { second: toFile(second) }),
    before: before.map(toFile),
    beforeSecond: beforeSecond.map(toFile),
  };
}

/** A reader passes over the keys that it does not know, so it has to refuse a file that needs one. */
function formatOf(trial: Trial): number {
  const { check, second, getters, callsGoals, onlyInvariant, before, beforeSecond } = trial;
  if (check === 'properties') return 3;
  const modes = [second ?? [], before, beforeSecond]
    .flat()
    .map(({ mode }) => rulesOf(mode).format?.(mode) ?? 1);
  const isImportVaried = second?.place?.kind === 'process' && second.place.importedUnder;
  const needs2 =
    isImportVaried || second?.place?.kind === 'build' || getters || callsGoals || onlyInvariant !== undefined;
  return modes.reduce((a, b) => Math.max(a, b), needs2 ? 2 : 1);
}

/** What is the same whichever search finds it. */
export function withoutSeeds({ seeds: _, ...trial }: Trial): Trial {
  const unseeded = (plays: readonly Play[]) => plays.map(({ seed: _, ...play }) => play);
  return { ...trial, before: unseeded(trial.before), beforeSecond: unseeded(trial.beforeSecond) };
}

export function toReplay(
  simulation: string,
  { trial: played, fault, fresh, rate, reads }: Counterexample,
  { hold = [], held, importSeed }: HeldInFailure = {},
  hangSeconds = USUAL_HANG_SECONDS,
): FailureReplay {
  // A hang or an exit does not say what it has read.
  const trial = dependsOnSeeds(reads) || isFatal(fault) ? played : withoutSeeds(played);
  const { check, seeds, second, getters, callsGoals, onlyInvariant, before, beforeSecond } =
    storedTrial(trial);
  const saved = {
    check,
    verdict: fault.verdict,
    frame: fault.frame,
    ...(fault.verdict === 'violated' && { invariant: fault.invariant }),
    ...(second && { second }),
    ...(seeds && { seeds }),
    ...(importSeed && { importSeed }),
    ...(getters && { getters }),
    ...(callsGoals && { callsGoals }),
    ...(onlyInvariant !== undefined && { onlyInvariant }),
    ...(held && { held }),
    ...(before.length > 0 && { before }),
    ...(beforeSecond.length > 0 && { beforeSecond }),
    ...(isHang(fault) && hangSeconds < USUAL_HANG_SECONDS && { hangSeconds }),
    fresh,
    reproduced: rate,
  };
  return {
    kind: 'failure',
    version: (seeds ?? importSeed ?? held?.carried) ? 3 : Math.max(held ? 2 : 1, formatOf(trial)),
    simulation,
    ...(hold.length > 0 && { hold }),
    case: trial.case,
    failure: saved as unknown as Json,
  };
}

function fits({ case: { inputs }, mode }: Play): boolean {
  const { savesIn, minFrames = 0 } = rulesOf(mode);
  const marks = [minFrames, ...(savesIn ? marksOf(mode) : []), countFrames(inputs)];
  return marks.every((mark, index) => mark >= (marks[index - 1] ?? 0));
}

export function fromReplay(replay: FailureReplay, file: string): SavedFailure {
  const parsed = v.safeParse(failure, replay.failure, { abortEarly: true });
  if (!parsed.success) {
    const [issue] = parsed.issues;
    throw new Refusal(
      `${file} is damaged, or from a newer helio-verify: failure.${v.getDotPath(issue)}: ${issue.message}.`,
    );
  }
  const { check, verdict, invariant, second, getters, callsGoals, onlyInvariant, held } = parsed.output;
  const { before, beforeSecond, hangSeconds, fresh, reproduced, seeds, importSeed } = parsed.output;
  const trial: Trial = {
    check,
    case: replay.case,
    ...(seeds && { seeds }),
    ...(second && { second: fromFile(second) }),
    ...(getters && { getters }),
    ...(callsGoals && { callsGoals }),
    ...(onlyInvariant !== undefined && { onlyInvariant }),
    before: before.map(fromFile),
    beforeSecond: beforeSecond.map(fromFile),
  };
  const own = { case: trial.case, mode: modeOf(trial) };
  if (verdict === 'diverged' && !trial.second)
    throw new Refusal(`${file} is damaged: failure.second is missing.`);
  if (
    ![own, ...trial.before, ...trial.beforeSecond].every(fits) ||
    reproduced.failures > reproduced.attempts
  ) {
    throw new Refusal(`${file} is damaged: its failure does not fit its inputs.`);
  }
  return {
    trial,
    fresh,
    rate: reproduced,
    invariant,
    ...(hangSeconds && { hangSeconds }),
    ...(replay.hold && { hold: replay.hold }),
    ...(importSeed && { importSeed }),
    ...(held && { held }),
  };
}
