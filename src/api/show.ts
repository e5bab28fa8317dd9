import { EventEmitter, once } from 'node:events';
import { Refusal } from '../contract/refusal.ts';
import { readReplay } from '../node/files/replay-files.ts';
import { shownPath } from '../node/files/source-lines.ts';
import { explainNoWindow, requireDisplay } from '../node/page/display.ts';
import type { File } from '../options/kinds.ts';
import type { ShowOptions } from '../options/tables.ts';
import { SHOW } from '../options/tables.ts';
import { AS_PLAYED } from '../protocol/holding.ts';
import type { Trace } from '../protocol/trace.ts';
import type { Replay } from '../replay/replay.ts';
import { isObject } from '../replay/shapes.ts';
import { type Context, heldContext, Unavailable } from '../verify/context.ts';
import { contextsFor } from '../verify/holding/stored.ts';
import {
  canBeShown,
  checkPauseFrame,
  describeEnding,
  describeParting,
  runOfCase,
  runsOfTrial,
  type ShownRun,
} from '../verify/shown-runs.ts';
import type { SavedFailure } from '../verify/trial/saved-failure.ts';
import { resolveOptions, toPath } from './options.ts';
import { replay } from './replay.ts';
import { failureOf, simulationOf } from './replay-choices.ts';
import { withSimulation } from './with-simulation.ts';

/** Hears of what happens, a sentence at a time. */
type Tell = (sentence: string) => void;

/** A failure's file has its frame. A golden replay or a recording has to be played first, unseen. */
async function findFailingFrame(file: string, read: Replay, options: ShowOptions): Promise<number> {
  const { simulation, signal, hangSeconds } = options;
  const failure = read.kind === 'failure' && read.failure;
  const result = 'engine' in read ? await replay(file, { simulation, signal, hangSeconds }) : failure;
  const frame = isObject(result) && 'frame' in result && result.frame;
  if (typeof frame === 'number' && Number.isInteger(frame) && frame >= 0) return frame;
  throw new Refusal(`${file} has no frame that fails. Choose one with --pause-at.`);
}

function requireWindow({ traits }: Context, path: string): void {
  if (!traits.hasScreen)
    throw new Refusal(
      `${shownPath(path)} is not a page, so there is nothing to show. Leave out --show, or give a page with --simulation.`,
    );
  requireDisplay('--show', 'get the screens with `check --html`');
}

/** With what the file holds, as `replay` first tries it. */
async function planRuns(context: Context, read: Replay, saved: SavedFailure | undefined) {
  if (read.kind === 'page-recording')
    return { held: heldContext(context, AS_PLAYED), runs: [runOfCase(read.exact, context.info.name)] };
  // Only a golden replay is played by the rules of an earlier format.
  const played = read.kind === 'golden' ? read.case : { ...read.case, version: 3 };
  if (!saved) return { held: context, runs: [runOfCase(played, context.info.name)] };
  const [held = context] = await contextsFor(context, context.holding.vouched, saved.held);
  return { held, runs: runsOfTrial(held, saved.trial) };
}

/** Nothing if its window was closed first. */
async function playShown(
  { runners }: Context,
  run: ShownRun,
  pauseAt: number | undefined,
): Promise<Trace | undefined> {
  const trace = await runners.open(run.place).play({ ...run.script, showing: { title: run.title, pauseAt } });
  return trace.ending.kind === 'exited' ? undefined : trace;
}

/** Plays a page's stored case in a visible browser, and waits until its windows are closed. It gives no verdict. */
export async function show(replayFile: File, given: ShowOptions, tell: Tell): Promise<void> {
  const options = resolveOptions(SHOW, given);
  const file = shownPath(toPath(replayFile));
  const read = await readReplay(file);
  const saved = read.kind === 'failure' ? failureOf(read, file) : undefined;
  const path = simulationOf(read, file, options);
  const pauseAt =
    options.pauseAt ?? (options.pause ? await findFailingFrame(file, read, options) : undefined);
  if (pauseAt !== undefined) checkPauseFrame(read.case, pauseAt);
  const windows = new EventEmitter();
  let closed = 0;
  let hasPaused = false;
  const onPause = () => {
    if (!hasPaused)
      tell('Paused in the developer tools. Set breakpoints in your code, and resume each window with F8.');
    hasPaused = true;
  };
  const shown = { onPause, onClose: () => windows.emit('close', ++closed) };
  await withSimulation(path, { ...options, hold: read.hold, shown }, async (context) => {
    requireWindow(context, path);
    const { held, runs: all } = await planRuns(context, read, saved);
    const runs = all.filter(canBeShown);
    if (runs.length < all.length)
      tell('Only Chromium can be shown, so the run on another browser is left out.');
    const titles = runs.map(({ title }) => `"${title}"`).join(' and ');
    const where = runs.length > 1 ? ', in two windows, one over the other' : '';
    const until = pauseAt === undefined ? '' : `, with a pause before frame ${pauseAt}`;
    tell(`Showing ${titles} on ${context.runners.engineLabel()}${where}${until}.`);
    const [first, second] = await Promise.all(
      runs.map(async (run) => {
        const trace = await playShown(held, run, pauseAt);
        tell(
          `"${run.title}" ${trace ? describeEnding(trace, context.traits) : 'lost its window before the end'}.`,
        );
        return trace;
      }),
    );
    if (first && second) tell(describeParting(first.digests, second, 'the two runs'));
    if (first && 'digests' in read) tell(describeParting(read.digests, first, 'this run and the file'));
    for (const warning of context.loadWarnings?.() ?? []) tell(`Warning: ${warning}`);
    if (first ?? second)
      tell(`Close the ${runs.length > 1 ? 'windows' : 'window'}, or press Ctrl-C, to end.`);
    options.signal?.throwIfAborted();
    while (closed < runs.length) await once(windows, 'close', { signal: options.signal });
  }).catch((error) => {
    options.signal?.throwIfAborted();
    throw error instanceof Unavailable && explainNoWindow(error, '--show') === error
      ? new Refusal(`${file} cannot be shown: ${error.message}.`)
      : explainNoWindow(error, '--show');
  });
}
