import { expectOptions } from '../kernel/arguments.ts';
import type { WriteListener } from '../state/cell-writer.ts';
import { diffSnapshots } from '../state/diff.ts';
import { Digester } from '../state/digester.ts';
import { snapshot } from '../state/snapshot.ts';
import type { Snapshot } from '../state/stored.ts';
import { findUnseen } from '../state/unseen.ts';
import { isThenable } from './verdict.ts';

/** Plays from the start, and shows `see` the state of frame 0 and of every frame after it. */
export type Playing = (see: (state: unknown) => void) => void;

interface Equality {
  /** Dotted paths left out of the comparison; `*` stands for any one key. */
  readonly ignore?: readonly string[];
}

const nameOf = (path: string) => path || '(the state itself)';

/** Two states that equality cannot see into would be equal whatever they held. */
function refuseUnseen(state: unknown, equality: Equality): void {
  // As when `game.observe` is passed and not called.
  const [unseen] =
    typeof state === 'function' ? [{ what: 'a function', path: '' }] : findUnseen(state, equality);
  if (!unseen) return;
  throw new TypeError(
    `Cannot compare ${unseen.what} at ${nameOf(unseen.path)}. Pass plain data, or \`ignore\` the path.`,
  );
}

/** A line for each field that differs. Empty if none does. */
function listDifferences(expected: Snapshot, actual: Snapshot): string {
  const { differences, more } = diffSnapshots(expected, actual);
  const lines = differences.map(
    (field) => `${nameOf(field.path)}: expected ${field.expected}, got ${field.actual}`,
  );
  return [...lines, ...(more > 0 ? [`and ${more} more`] : [])].map((line) => `\n  ${line}`).join('');
}

/** Throws, with the fields that differ, unless the states are equal as the verifier compares them: bit for bit. */
export function assertSameState(expected: unknown, actual: unknown, equality: Equality = {}): void {
  expectOptions('The options of assertSameState', equality, ['ignore']);
  const fields = listDifferences(snapshot(expected, equality), snapshot(actual, equality));
  if (fields) throw new Error(`The states differ.${fields}`);
  for (const state of [expected, actual]) refuseUnseen(state, equality);
}

/** Two words for each frame. */
export function digestTrace(play: Playing, equality: Equality = {}): number[] {
  const digester = new Digester(equality);
  const words = new Uint32Array(2);
  const trace: number[] = [];
  const prototypes = new Set<unknown>();
  const listener: WriteListener = {
    start() {},
    primitive() {},
    object: (object) => prototypes.add(Object.getPrototypeOf(object)),
  };
  let sawState = false;
  const result: unknown = play((state) => {
    const [frame, known] = [trace.length / 2, prototypes.size];
    digester.write(state, words, 0, listener);
    // Looking for hidden state is slow, so it is done where a class is new, and in frames 0, 1, 2, 4, 8 and so on.
    if (prototypes.size > known || (frame & (frame - 1)) === 0) refuseUnseen(state, equality);
    trace.push(words[0] as number, words[1] as number);
    sawState ||= state !== undefined;
  });
  if (isThenable(result))
    throw new TypeError('A run returned a promise. It must show all its frames before it returns.');
  if (!sawState) throw new Error('No frame was compared. Call `see` with the state of each frame.');
  return trace;
}

function snapshotAt(play: Playing, frame: number, equality: Equality): Snapshot {
  let kept = snapshot(undefined);
  let at = 0;
  play((state) => {
    if (at++ === frame) kept = snapshot(state, equality);
  });
  return kept;
}

/** Throws unless two runs have equal states in every frame. On a difference both are played again, to name the fields. */
export function assertSameTrace(expected: Playing, actual: Playing, equality: Equality = {}): void {
  expectOptions('The options of assertSameTrace', equality, ['ignore']);
  const [first, second] = [digestTrace(expected, equality), digestTrace(actual, equality)];
  const word = first.findIndex((value, at) => at < second.length && value !== second[at]);
  if (word >= 0) {
    const frame = word >> 1;
    const fields = listDifferences(
      snapshotAt(expected, frame, equality),
      snapshotAt(actual, frame, equality),
    );
    throw new Error(`The runs part at frame ${frame}.${fields || ' Played again, they were equal there.'}`);
  }
  if (first.length !== second.length)
    throw new Error(
      `The runs differ in length: expected ${first.length / 2} states, got ${second.length / 2}.`,
    );
}
