import { type Case, countFrames, cutCase, type Json } from '../../contract/case.ts';
import type { Runner } from '../../protocol/runner.ts';
import { type Script, STRAIGHT } from '../../protocol/script.ts';
import type { Trace } from '../../protocol/trace.ts';
import { type FieldPrints, fingerprint, notePrint, printAt } from '../../replay/fingerprints.ts';
import { MAX_FIELDS } from '../../replay/limits.ts';
import { type DigestedReplay, firstFrameOf } from '../../replay/replay.ts';
import { diffSnapshots } from '../../state/diff.ts';
import { formatPath } from '../../state/path.ts';
import { toPlain } from '../../state/plain.ts';
import type { Snapshot } from '../../state/stored.ts';
import type { Changes } from './results.ts';

/** Without the frames before a late joiner's first. */
export const ownDigests = (replay: DigestedReplay) => replay.digests.subarray(2 * firstFrameOf(replay));

export function sameDigestAt(a: Uint32Array, b: Uint32Array, frame: number): boolean {
  const at = 2 * frame;
  return at < a.length && a[at] === b[at] && a[at + 1] === b[at + 1];
}

/** The fingerprints that the recorder would have taken of this run. */
export function printsOf({ fields = [] }: Trace): FieldPrints[] {
  return fields.slice(0, MAX_FIELDS).map(({ name, digests }) => {
    const field = { name, changes: [] };
    for (let at = 0; at < digests.length; at += 2) {
      notePrint(field, at / 2, fingerprint(digests[at] as number, digests[at + 1] as number));
    }
    return field;
  });
}

/** The paths of the top-level fields whose fingerprints differ. */
export function changedFields(a: readonly FieldPrints[], b: readonly FieldPrints[], frame: number): string[] {
  const printOf = (fields: readonly FieldPrints[], name: string) => {
    const field = fields.find((known) => known.name === name);
    if (field) return printAt(field, frame);
    // A full list may have had no room for the field, so its absence there says nothing.
    return fields.length < MAX_FIELDS ? 0 : undefined;
  };
  return [...new Set([...a, ...b].map(({ name }) => name))]
    .filter((name) => {
      const prints = [printOf(a, name), printOf(b, name)];
      return !prints.includes(undefined) && prints[0] !== prints[1];
    })
    .sort()
    .map((name) => name && formatPath([name]));
}

export function keptStates(replay: DigestedReplay): readonly { frame: number; state: Snapshot }[] {
  return replay.kind === 'recording' ? replay.states : [];
}

/** Lists no differences unless both states are known. */
export function listChanges(fields: string[], frame = 0, expected?: Snapshot, actual?: Snapshot): Changes {
  if (!expected || !actual) return { fields, differences: [], moreDifferences: 0 };
  const { differences, more } = diffSnapshots(expected, actual);
  return { fields, differences, moreDifferences: more, differencesFrame: frame };
}

/** What a script needs in order to bring back its last state. */
export function keepingLast({ inputs }: Case): Pick<Script, 'keep'> {
  const last = countFrames(inputs);
  return { keep: { from: last, to: last } };
}

/** The part of a result that has it. */
export function lastStateOf({ states = [] }: Trace): { state?: Json } {
  const last = states.at(-1);
  return last ? { state: toPlain(last.state) } : {};
}

/** The trace with its frames counted from the start of the match, as a recording's are. */
function inFramesOfMatch(trace: Trace, firstFrame: number): Trace {
  const { ending, states, fields } = trace;
  const padded = (digests: Uint32Array) => {
    const all = new Uint32Array(2 * firstFrame + digests.length);
    all.set(digests, 2 * firstFrame);
    return all;
  };
  return {
    ...trace,
    firstFrame,
    digests: padded(trace.digests),
    ending: 'frame' in ending ? { ...ending, frame: firstFrame + ending.frame } : ending,
    ...(states && { states: states.map((kept) => ({ ...kept, frame: firstFrame + kept.frame })) }),
    ...(fields && { fields: fields.map(({ name, digests }) => ({ name, digests: padded(digests) })) }),
  };
}

/** Plays a golden replay's or a recording's case. */
export async function playStored(runner: Runner, played: Case, more: Partial<Script>): Promise<Trace> {
  const trace = await runner.play({ case: played, mode: STRAIGHT, ignoresDone: true, ...more });
  return played.save ? inFramesOfMatch(trace, played.save.frame) : trace;
}

/** Plays it up to this frame of its match, and keeps that frame's state. */
export function playTo(runner: Runner, played: Case, frame: number, more?: Partial<Script>): Promise<Trace> {
  const frames = frame - (played.save?.frame ?? 0);
  return playStored(runner, cutCase(played, frames), { keep: { from: frames, to: frames }, ...more });
}
