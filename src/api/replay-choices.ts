import { existsSync } from 'node:fs';
import { Refusal } from '../contract/refusal.ts';
import { describeProgram, isInProject, moduleOf, programOf } from '../node/files/named-code.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { Resolved } from '../options/option.ts';
import { toFlags } from '../options/option.ts';
import type { COMPARE } from '../options/tables.ts';
import type { FailureReplay, Replay } from '../replay/replay.ts';
import type { Context } from '../verify/context.ts';
import type { Failed } from '../verify/results/report.ts';
import { fromReplay, type SavedFailure } from '../verify/trial/saved-failure.ts';

type SimulationChoice = Partial<Pick<Resolved<typeof COMPARE>, 'simulation' | 'project'>>;

/** The module to play a replay on, or why there is none. */
export function findSimulation(
  replay: Replay,
  file: string,
  { simulation, project }: SimulationChoice,
): { path: string } | { trouble: string } {
  if (simulation !== undefined) return { path: simulation };
  const path = moduleOf(replay, file);
  const none = (why: string) => ({ trouble: `${file} ${why}. Give the module with --simulation.` });
  if (path === undefined) return none('does not name its simulation');
  const named = `names ${shownPath(path)} as its simulation`;
  if (!existsSync(path)) return none(`${named}, which does not exist`);
  return isInProject(path, file, project)
    ? { path }
    : none(`${named}, which was not run, since a file may only choose a module of your project`);
}

export function simulationOf(replay: Replay, file: string, choice: SimulationChoice): string {
  const found = findSimulation(replay, file, choice);
  if ('trouble' in found) throw new Refusal(found.trouble);
  return found.path;
}

export function requirePage({ info }: Context, simulation: string, file: string): void {
  if (!info.page)
    throw new Refusal(`${file} is a page's recording, but ${shownPath(simulation)} is not a page.`);
}

/** A failure that names a program is played only on an `engine` that the user gives in its place. */
export function failureOf(replay: FailureReplay, file: string, engine?: string): SavedFailure {
  const saved = fromReplay(replay, file);
  const [program, { trial }] = [programOf(saved), saved];
  if (engine === undefined) {
    if (program === undefined) return saved;
    throw new Refusal(`${file} ${describeProgram(program)}.`);
  }
  if (program === undefined || !trial.second)
    throw new Refusal(`${file} is a failure, which says itself where it is played: leave out the engine.`);
  return { ...saved, trial: { ...trial, second: { ...trial.second, place: { kind: 'engine', engine } } } };
}

/** Notes what `replay` has to be told, besides a fault's file, to play it as it was played. */
export function addReplayFlags(fault: Failed, module?: string, engines?: string, hangSeconds?: number): void {
  const flags = toFlags({ simulation: module && shownPath(module), engines, hangSeconds });
  if (flags.length > 0) fault.replayFlags = flags;
}
