import { type Case, mergeSpans } from '../../contract/case.ts';
import type { SimulationInfo } from '../../contract/validate.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';
import type { Runner } from '../../protocol/runner.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { lastFrameOf, stateAt } from '../../protocol/trace.ts';
import { engineName } from '../../replay/engine-name.ts';
import { type DigestedReplay, firstFrameOf } from '../../replay/replay.ts';
import { DIGEST_ALGORITHM } from '../../state/digester.ts';
import type { Context } from '../context.ts';
import { listed } from '../results/wording.ts';
import { firstDifference } from '../trial/first-difference.ts';
import { aboutRecordings, buildOf, enginesOf } from './about.ts';
import {
  changedFields,
  keepingLast,
  keptStates,
  lastStateOf,
  listChanges,
  ownDigests,
  playStored,
  playTo,
  printsOf,
  sameDigestAt,
} from './digests.ts';
import { describeIgnoreEffect } from './ignore-effect.ts';
import {
  crashOf,
  cutShort,
  describeCut,
  describeIgnoreChange,
  noVerdict,
  whyDigestsProveNothing,
} from './no-verdict.ts';
import type { Changes, DigestResult, RecordResult } from './results.ts';

const INSPECT_EVERY = 60;

/** A golden replay is played on other days and at other speeds, so the second run is too. */
export const ANOTHER_DAY: PlayMode = {
  kind: 'hostile',
  clock: { startMs: 1_234_567_890_123, perStepMs: 37, perReadMs: 0.25, jumpEvery: 50, jumpMs: 3_600_000 },
  turnEvery: 25,
};

/** Plays the case twice, and once more on `another` runner, and gives its golden replay if the result is worth trusting. */
export async function recordGolden(
  runner: Runner,
  { info, traits }: Pick<Context, 'info' | 'traits'>,
  played: Case,
  another: Runner = runner,
): Promise<RecordResult> {
  const script = { case: played, fieldDigests: true, ignoresDone: true };
  const first = await runner.play({ ...script, mode: STRAIGHT, inspectEvery: INSPECT_EVERY });
  const crash = crashOf(first);
  if (crash) return crash;
  const again = await runner.play({ ...script, mode: ANOTHER_DAY });
  const isSteady =
    firstDifference(first.digests, again.digests) === undefined && again.ending.kind === 'completed';
  const second = isSteady ? await another.play({ ...script, mode: STRAIGHT }) : again;
  const { digests } = first;
  const fields = printsOf(first);
  const frame = firstDifference(digests, second.digests);
  if (frame !== undefined) {
    const reason = `the case differs when played twice; ${traits.advice.unsteady}`;
    return {
      verdict: 'diverged',
      frame,
      reason,
      ...listChanges(changedFields(fields, printsOf(second), frame)),
    };
  }
  return (
    crashOf(second) ??
    cutShort(first) ??
    cutShort(second) ??
    whyDigestsProveNothing(digests, first.unseen ?? []) ?? {
      verdict: 'match',
      frames: lastFrameOf(first),
      replay: {
        kind: 'golden',
        simulation: info.name,
        case: { ...played, inputs: mergeSpans(played.inputs) },
        algorithm: DIGEST_ALGORITHM,
        ignore: info.ignore,
        engine: engineName(),
        digests,
        fields,
      },
    }
  );
}

/** Whether today's code allows every move of a golden replay's case. */
export async function allowsMoves({ info, runners }: Context, played: Case): Promise<boolean> {
  if (!info.hooks.includes('moves')) return true;
  const runner = runners.open();
  const script = { case: played, mode: STRAIGHT, ignoresDone: true };
  return !cutShort(await runner.play(script).finally(() => runner.close()));
}

/** Plays up to the parting again, now that it is known where to look. */
async function findChanges(
  runner: Runner,
  replay: DigestedReplay,
  frame: number,
): Promise<Changes | undefined> {
  const again = await playTo(runner, replay.case, frame, { fieldDigests: true });
  if (lastFrameOf(again) < frame || sameDigestAt(again.digests, replay.digests, frame)) return undefined;
  const fields = changedFields(replay.fields, printsOf(again), frame);
  const kept = keptStates(replay).find((state) => state.frame >= frame);
  if (!kept) return listChanges(fields);
  const { states } = kept.frame === frame ? again : await playTo(runner, replay.case, kept.frame);
  return listChanges(fields, kept.frame, kept.state, stateAt(states, kept.frame));
}

/** Whether today's code still plays a golden replay or a recording the same. */
export async function checkDigests(
  runner: Runner,
  info: SimulationInfo,
  replay: DigestedReplay,
): Promise<DigestResult> {
  const { simulation, kind } = replay;
  const notes: string[] = [];
  const ignoreChange = describeIgnoreChange(replay.ignore, info.ignore);
  if (simulation !== info.name) notes.push(`It was made with "${simulation}", but played on "${info.name}".`);
  if (kind === 'recording' && replay.cutOff) notes.push(describeCut('The recording', replay));

  const trace = await playStored(runner, replay.case, {
    inspectEvery: INSPECT_EVERY,
    ...keepingLast(replay.case),
  });
  const about = { format: 1, simulation, kind, ...aboutRecordings([replay]), ...lastStateOf(trace) } as const;
  const frame = firstDifference(replay.digests, trace.digests);
  if (frame === undefined) {
    const unseen = [...(trace.unseen ?? []), ...(kind === 'recording' ? replay.unseen : [])];
    if (ignoreChange) notes.push(describeIgnoreEffect(replay.ignore, info.ignore, trace));
    const outcome = crashOf(trace) ?? cutShort(trace) ?? whyDigestsProveNothing(ownDigests(replay), unseen);
    return { ...about, ...(outcome ?? { verdict: 'match', frames: lastFrameOf(replay) }), notes };
  }
  if (ignoreChange) {
    const reason = `\`ignore\` has changed since it was made (${ignoreChange}), so its digests cannot be compared with today's; put the list back, or record it again`;
    return { ...about, ...noVerdict(reason), notes };
  }
  const changes = await findChanges(runner, replay, frame);
  if (!changes)
    notes.push("Today's code played it differently a second time; `helio-verify check` finds the cause.");
  if (frame === firstFrameOf(replay) && kind === 'recording') {
    notes.push(
      replay.case.save
        ? 'The recorder must be given the save that the world was loaded from, and the state that `observe` gives just after that.'
        : 'The recorder must be given the level, the seed and the state that `create` and `observe` use.',
    );
  }
  if (kind === 'recording' && replay.case.local === undefined && info.hooks.includes('local'))
    notes.push(
      'It holds no `local`, so it was played with the usual one; pass the recorder that of its player.',
    );
  notes.push(`It was made on ${replay.engine}.`);
  return { ...about, verdict: 'diverged', frame, ...(changes ?? listChanges([])), notes };
}

/** Why today's code is not known to play this recording as it was played, if so. */
export async function whyNotReproduced(
  context: Context,
  file: string,
  replay: DigestedReplay,
  tried: readonly string[],
): Promise<string | undefined> {
  const runner = context.runners.open(context.firstPlace);
  const result = await checkDigests(runner, context.info, replay).finally(() => runner.close());
  if (result.verdict === 'match') return undefined;
  if (result.verdict !== 'diverged') return `today's code was not compared with ${file}: ${result.reason}`;
  const fields = result.fields.filter(Boolean).map((path) => `\`${path}\``);
  const engines = enginesOf([replay]).filter((engine) => !tried.includes(engine));
  const made =
    engines.length > 0
      ? `; it was made on another engine, so try --engines ${engines.join()}`
      : replay.engine === context.runners.engineLabel()
        ? ''
        : `; it was made on ${replay.engine}`;
  const build = buildOf(replay) === undefined ? '' : `; its build is ${JSON.stringify(buildOf(replay))}`;
  return `today's code does not reproduce ${file}: they part at frame ${result.frame}${fields.length > 0 ? `, in ${listed(fields)}` : ''}${build}${made}`;
}
