import { Refusal } from '../../contract/refusal.ts';
import { type ModeKind, variationIn } from '../../protocol/play-modes.ts';
import { IDLE, POSITION, type Position, readPosition } from '../../protocol/position.ts';
import type { Script } from '../../protocol/script.ts';
import type { Crash, Trace } from '../../protocol/trace.ts';
import { isObject, kindOf } from '../../state/kinds.ts';
import { playInterleaved } from './interleaved.ts';
import { playJittered } from './jittered.ts';
import type { LoadedGame } from './loaded-game.ts';
import { playPaced } from './paced.ts';
import { Playback, type Player, type PlayResult } from './playback.ts';
import { playPreparing, playSkipping } from './preparing.ts';
import { playRolledBack } from './rolled-back.ts';
import { playSaving } from './saving.ts';
import { playSeldomObserved } from './seldom-observed.ts';
import { playVaried } from './varied.ts';

function playStraight(playback: Playback): Promise<PlayResult> {
  const { prepare, skips, observeEvery } = playback.script;
  if (prepare) return playPreparing(playback, prepare);
  if (skips) return playSkipping(playback);
  if (observeEvery) return playSeldomObserved(playback, observeEvery);
  return playVaried(playback, playback.script.mode);
}

const PLAYERS: { [Kind in ModeKind]: Player<Kind> } = {
  straight: playStraight,
  hostile: playVaried,
  combined: playVaried,
  interleaved: playInterleaved,
  'rolled-back': playRolledBack,
  saving: playSaving,
  paced: playPaced,
  jittered: playJittered,
  'other-player': playVaried,
  viewed: playVaried,
  wired: playVaried,
};

/** Games throw anything, also values that cannot be turned into text. */
export function threw(error: unknown, position: Position): Crash {
  try {
    // By its kind, since it may be of another realm. A DOMException has none, but a message.
    const isError =
      isObject(error) && (kindOf(error) === 'Error' || ('stack' in error && 'message' in error));
    const plain = typeof error === 'object' && !isError;
    const message = (plain ? JSON.stringify(error) : String(error)).slice(0, 2000);
    return {
      kind: 'threw',
      ...position,
      message,
      ...(isError && { stack: String((error as Error).stack) }),
    };
  } catch {
    return { kind: 'threw', ...position, message: 'a value that cannot be shown' };
  }
}

function isRefusal(error: unknown): error is Refusal {
  try {
    return error instanceof Refusal;
  } catch {
    return false;
  }
}

/** Plays one script. Whatever the game throws ends up in the trace; only a `Refusal` gets out. */
export async function play(game: LoadedGame, script: Script): Promise<Trace> {
  const { position, runtime, probes } = game;
  const playback = new Playback(game, script);
  if (playback.stopwatch.isLate) return playback.trace({ kind: 'out-of-time' });
  let result: PlayResult;
  let refusal: Refusal | undefined;
  const fail = (error: unknown) => {
    const { stopped } = playback.hooks;
    if (stopped && stopped.error === error && stopped.why !== 'play again')
      result ??= { ending: stopped.why };
    if (isRefusal(error)) refusal ??= error;
    if (!result?.ending) result = { ending: threw(error, readPosition(position)) };
  };
  position[POSITION.aside] = 0;
  position[POSITION.hangMs] = script.hangMs ?? 0;
  probes?.begin(script.experiment ?? {}, playback.observations);
  runtime.beginRun(script.case.seed, game.simulation.stepMs ?? 1000 / 60, script.seed);
  if (script.conditions) runtime.setConditions(script.conditions);
  game.page?.begin(script);
  playback.experiment?.begin();
  await (PLAYERS[script.mode.kind] as Player<ModeKind>)(playback, script.mode).then((played) => {
    result = played;
  }, fail);
  await playback.disposeAll().catch(fail);
  await playback
    .aside(async () => {
      // What this run has left pending must go wrong now, and not in the next one.
      playback.enter('timer');
      await (variationIn(script.mode, 'hostile')?.turnEvery ? runtime.turn() : runtime.nextTurn());
      runtime.rethrowStray();
    })
    .catch(fail);
  runtime.setConditions(undefined);
  const reads = runtime.takeReads();
  probes?.end();
  position[POSITION.hook] = IDLE;
  if (refusal) throw refusal;
  const page = game.page?.end();
  const trace = playback.trace(result?.ending ?? { kind: playback.isCut ? 'out-of-time' : 'completed' });
  if (playback.hooks.stopped?.why === 'play again' || page === 'play again') return play(game, script);
  return {
    ...trace,
    ...(Object.keys(reads).length > 0 && { reads }),
    ...(page && (script.screens ?? script.keep ?? script.findsTimestampReads) && { page }),
    ...(result?.saves && { saves: result.saves }),
  };
}

/** `finish` sees each trace before the next script is played. */
export async function playAll(
  game: LoadedGame,
  scripts: readonly Script[],
  finish = (trace: Trace) => trace,
): Promise<Trace[]> {
  const traces: Trace[] = [];
  for (const script of scripts) {
    game.position[POSITION.script] = traces.length;
    traces.push(finish(await play(game, script)));
  }
  return traces;
}
