import { type Case, countFrames, cutCase } from '../../contract/case.ts';
import type { TapedSource } from '../../contract/tape.ts';
import { AS_PLAYED } from '../../protocol/holding.ts';
import type { TapeMismatch } from '../../protocol/page.ts';
import { Random } from '../../protocol/random.ts';
import { drawRunSeed } from '../../protocol/run-seed.ts';
import type { Runner } from '../../protocol/runner.ts';
import { type Script, STRAIGHT } from '../../protocol/script.ts';
import type { SourceKind } from '../../protocol/source-kinds.ts';
import { lastFrameOf, type Trace } from '../../protocol/trace.ts';
import type { PageRecording } from '../../replay/replay.ts';
import { sourcesOf, withoutSources } from '../../replay/taped-case.ts';
import { wordsFor } from '../cause/source-words.ts';
import { jitterMarks } from '../checks/pacing.ts';
import { type Context, heldContext } from '../context.ts';
import type { Cause } from '../results/report.ts';
import { keepingLast, lastStateOf, listChanges, sameDigestAt } from './digests.ts';
import { crashOf, whyDigestsProveNothing } from './no-verdict.ts';
import type { DigestResult, DigestsDiverged } from './results.ts';

/** What is drawn may differ for so many frames, and heal. */
const HEALING_FRAMES = 60;

const MISMATCHES: Record<TapeMismatch['what'], string> = {
  draws: 'the page draws something other than it did for the player',
  text: "the page's document is not as it was for the player",
  timer: 'a timer that fired for the player was never set',
  event: 'an element that the player used is not there',
};

/** Where the words for a module's source do not fit. */
const PAGE_WORDS: Partial<Record<string, (name: string) => Pick<Cause, 'summary' | 'fix'>>> = {
  timer: () => ({
    summary: 'the state depends on whether a timer fires before or after an animation frame or an input',
    fix: 'count steps in the world in place of the timer, and take all steps in animation frames',
  }),
  machine: (name) => ({
    summary: `the state depends on \`${name}\`, which differs between players' machines`,
    fix: 'keep it out of the rules of the game; if it is only shown, as a best score is, leave it out with `observe` or `ignore`',
  }),
  locale: (name) => ({
    summary: `the state depends on \`${name}\`, which follows the player's language or time zone`,
    fix: 'use the UTC methods of dates, or name a fixed locale and time zone in the call',
  }),
};

/** One run of a recording from its inputs, and how it compares with the exact one. */
class InputsCheck {
  private readonly context: Context;
  private readonly runner: Runner;
  private readonly recording: PageRecording;
  private readonly seed;

  constructor(context: Context, runner: Runner, recording: PageRecording) {
    this.context = context;
    this.runner = runner;
    this.recording = recording;
    this.seed = drawRunSeed(new Random(recording.exact.tape?.random ?? 0), context.todayMs);
  }

  play(played: Case, more?: Partial<Script>): Promise<Trace> {
    return this.runner.play({
      case: played,
      mode: STRAIGHT,
      seed: this.seed,
      ...keepingLast(played),
      ignoresDone: true,
      ...more,
    });
  }

  /** The first frame of a difference that lasts. */
  private partingOf(expected: Trace, actual: Trace): number | undefined {
    const [last, longest] = [
      lastFrameOf(expected),
      this.context.info.hooks.includes('observe') ? 0 : HEALING_FRAMES,
    ];
    let from: number | undefined;
    for (let frame = 0; frame <= last; frame++) {
      from = sameDigestAt(expected.digests, actual.digests, frame) ? undefined : (from ?? frame);
      if (from !== undefined && frame - from >= longest) break;
    }
    return from;
  }

  /** Takes one source after another from the tape, until the run parts from the exact one. */
  private async blame(
    exact: Trace,
  ): Promise<{ source: TapedSource; played: Case; frame: number } | undefined> {
    const sources = sourcesOf(this.recording.exact);
    let found: Awaited<ReturnType<InputsCheck['blame']>>;
    for (let [low, high] = [1, sources.length]; low <= high; ) {
      // Randomness is the usual fault.
      const count = low === 1 ? 1 : (low + high) >> 1;
      const played = withoutSources(this.recording.exact, sources.slice(0, count));
      const frame = this.partingOf(exact, await this.play(played));
      if (frame === undefined) low = count + 1;
      else [high, found] = [count - 1, { source: sources[count - 1] as TapedSource, played, frame }];
    }
    return found;
  }

  private async describe(
    frame: number,
    expected: Case,
    actual: Case,
    more?: Partial<Script>,
  ): Promise<DigestsDiverged> {
    const traces = await Promise.all([
      this.play(cutCase(expected, frame)),
      this.play(cutCase(actual, frame), more),
    ]);
    const changes = listChanges([], frame, ...traces.map(({ states }) => states?.at(-1)?.state));
    const fields = [...new Set(changes.differences.map(({ path }) => path.replace(/[.[].*/, '')))];
    return { verdict: 'diverged', frame, ...changes, fields };
  }

  private async checkPacing(alone: Trace): Promise<DigestsDiverged | undefined> {
    const { recording, context } = this;
    const mode = { kind: 'jittered', frames: jitterMarks(recording.case, new Random(1)) } as const;
    const { digests } = await this.play(recording.case, { mode });
    const frame = mode.frames.find(
      (mark) => 2 * mark < digests.length && !sameDigestAt(digests, alone.digests, mark),
    );
    const words = context.traits.causeWords.variableStep;
    if (frame === undefined || !words) return undefined;
    const cause = { kind: 'variable-step', confirmed: true, ...words } as const;
    return { ...(await this.describe(frame, recording.case, recording.case, { mode })), cause };
  }

  async compare(exact: Trace, alone: Trace): Promise<DigestsDiverged | undefined> {
    const frame = this.partingOf(exact, alone);
    if (frame === undefined) return this.checkPacing(alone);
    const blamed = await this.blame(exact);
    const parting = await this.describe(
      blamed?.frame ?? frame,
      this.recording.exact,
      blamed?.played ?? this.recording.case,
    );
    if (!blamed) return parting;
    const [kind, name] = blamed.source as readonly [SourceKind, string];
    const words = PAGE_WORDS[kind]?.(name) ?? wordsFor({ kind, name }, {});
    return { ...parting, cause: { kind, confirmed: true, name, ...words } };
  }
}

/** Whether today's page plays a person's recording as it was played: with its tape, and with `inputsOnly` also without. */
export async function replayPageRecording(
  given: Context,
  recording: PageRecording,
  inputsOnly: boolean,
): Promise<DigestResult> {
  const context = heldContext(given, AS_PLAYED);
  const runner = context.runners.open();
  const check = new InputsCheck(context, runner, recording);
  const notes = recording.cutOff ? ['The recording is cut off, as it had reached its limit.'] : [];
  const about = { format: 1, simulation: context.info.name, kind: 'recording', notes } as const;
  const frames = countFrames(recording.exact.inputs);
  try {
    const [exact, alone] = await Promise.all([
      check.play(recording.exact, { inspectEvery: HEALING_FRAMES }),
      inputsOnly ? check.play(recording.case) : undefined,
    ]);
    const state = lastStateOf(alone ?? exact);
    const { mismatch } = exact.page ?? {};
    if (mismatch) {
      if (!recording.engine.includes('Chrome/')) notes.push(`It was made on ${recording.engine}.`);
      const reason = `${MISMATCHES[mismatch.what]}; the page or the file has changed, or the page reads something that is not recorded`;
      return { ...about, ...state, verdict: 'diverged', frame: mismatch.frame, reason, ...listChanges([]) };
    }
    const outcome =
      crashOf(exact) ??
      whyDigestsProveNothing(exact.digests, exact.unseen ?? []) ??
      (alone && (crashOf(alone) ?? (await check.compare(exact, alone))));
    return { ...about, ...state, ...(outcome ?? { verdict: 'match', frames }) };
  } finally {
    await runner.close();
  }
}
