import { type Case, countFrames, cutCase } from '../../contract/case.ts';
import type { CheckName } from '../../contract/simulation.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import { Random } from '../../protocol/random.ts';
import { drawRunSeed, type RunSeed } from '../../protocol/run-seed.ts';
import { type GetterSettings, type Sampling, type Script, STRAIGHT } from '../../protocol/script.ts';
import type { Play, SecondRun } from '../checks/check.ts';
import { rulesOf } from '../checks/modes.ts';

/** One comparison, with all that it takes to make it again from fresh processes. */
export interface Trial {
  readonly check: CheckName;
  readonly case: Case;
  /** Of the first run and of the second. Without them, each attempt gets other randomness and clocks. */
  readonly seeds?: readonly [RunSeed, RunSeed];
  /** Absent when one run is enough to show the fault: a broken invariant, or a crash. */
  readonly second?: SecondRun;
  /** For `repeat`: both runs call getters, and what those give is compared too. */
  readonly getters?: GetterSettings;
  /** For a crash in `goals` or `progress`: its one run calls them. */
  readonly callsGoals?: true;
  /** For a game that breaks several invariants: the only one that is checked. For `properties`: the one that is asked. */
  readonly onlyInvariant?: string;
  /** With this, a state that is slow to digest is compared only in these frames and at seeded gaps. It is not stored. */
  readonly comparesAt?: readonly number[];
  /** The second run ends after this frame, though the first may have to play on. It is not stored. */
  readonly secondEndsAt?: number;
  /** What the first run's process has played already. */
  readonly before: readonly Play[];
  /** What the second run's process has played already, if it is another one. */
  readonly beforeSecond: readonly Play[];
}

/** What a trial's first run asks of the game's own rules. */
export function rulesAskedIn({
  check,
  onlyInvariant,
  second,
}: Trial): Pick<Script, 'invariants' | 'property'> {
  if (check !== 'properties') return { invariants: onlyInvariant ?? !second };
  return onlyInvariant === undefined ? {} : { property: onlyInvariant };
}

/** The same trial with the next seeds, on this day unless it has one of its own. */
export function reseeded(trial: Trial, todayMs: number): Trial {
  const { random: last = trial.case.seed, startMs = todayMs } = trial.seeds?.[1] ?? {};
  const random = new Random(last, startMs);
  return { ...trial, seeds: [drawRunSeed(random, startMs), drawRunSeed(random, startMs)] };
}

export function hasHistory(trial: Trial): boolean {
  return trial.before.length + trial.beforeSecond.length > 0;
}

export function withoutHistory(trial: Trial): Trial {
  return { ...trial, before: [], beforeSecond: [] };
}

/** The first run alone. */
export function withoutSecond({ second: _, ...trial }: Trial): Trial {
  return trial;
}

export function withMode(trial: Trial, mode: PlayMode): Trial {
  return trial.second ? { ...trial, second: { ...trial.second, mode } } : trial;
}

export const modeOf = (trial: Trial) => trial.second?.mode ?? STRAIGHT;

export const marksOf = (mode: PlayMode) => rulesOf(mode).marks(mode);

export function samplingOf(trial: Trial): Sampling | undefined {
  const mode = modeOf(trial);
  const saves = rulesOf(mode).savesIn ? marksOf(mode) : [];
  return trial.comparesAt && { seed: trial.seeds?.[0].random ?? 0, at: [...trial.comparesAt, ...saves] };
}

/** Whether the first run saves, for the second to load in another process. */
export const sendsSaves = ({ second }: Pick<Trial, 'second'>) =>
  second !== undefined && rulesOf(second.mode).savesIn === 'first run';

/** The cases that a trial plays before its own, or beside it. */
export function otherWorlds(trial: Trial): Case[] {
  const beside = rulesOf(modeOf(trial)).otherCase?.read(modeOf(trial)) ?? [];
  return [...trial.before, ...trial.beforeSecond].map((play) => play.case).concat(beside);
}

/** Leaves out what comes after `frame`. */
export function cutAfter(trial: Trial, frame: number): Trial {
  const { minFrames = 0, moveMarks, otherCase } = rulesOf(modeOf(trial));
  const frames = Math.max(frame, minFrames);
  if (frames >= countFrames(trial.case.inputs)) return trial;
  const mode = moveMarks(modeOf(trial), (mark) => (mark <= frames ? mark : undefined));
  return withMode(
    { ...trial, case: cutCase(trial.case, frames) },
    otherCase?.write(mode, cutCase(otherCase.read(mode), frames + 1)) ?? mode,
  );
}
