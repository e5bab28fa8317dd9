import type { InputSpan, Json } from '../../contract/case.ts';
import { isObject } from '../../state/kinds.ts';
import { formatPath } from '../../state/path.ts';

export function copyJson(value: Json): Json {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyJson);
  // Spreading first makes a `__proto__` key an own field, so that assigning to it is harmless.
  const copy = { ...value } as Record<string, Json>;
  for (const key in copy) {
    const field = copy[key] as Json;
    if (typeof field === 'object' && field !== null) copy[key] = copyJson(field);
  }
  return copy;
}

/** The paths at which `after` is no longer the input `before`. It is far quicker than a diff of snapshots. */
export function findChanges(before: unknown, after: unknown): string[][] {
  if (!isObject(before) || !isObject(after)) return Object.is(before, after) ? [] : [[]];
  const [ours, theirs] = [before, after] as [Record<string, unknown>, Record<string, unknown>];
  const changes: string[][] = Array.isArray(before) === Array.isArray(after) ? [] : [[]];
  for (const key in ours) {
    if (Object.is(ours[key], theirs[key])) continue;
    for (const below of findChanges(ours[key], theirs[key])) changes.push([key, ...below]);
  }
  for (const key in theirs) if (!Object.hasOwn(ours, key) && theirs[key] !== undefined) changes.push([key]);
  return changes;
}

/** Inputs are looked at again after up to this many frames, since a game may keep one and change it later. */
const WATCHED_INPUTS = 256;

/** Hands out a case's inputs frame by frame, a new copy each time: games edit their input and keep it. */
export class InputCursor {
  private readonly spans: readonly InputSpan[];
  private index = 0;
  private framesLeft = 0;
  private input: Json = null;
  private readonly handedOut: [original: Json, copy: Json][] | undefined;
  private changed: string[] | undefined;

  constructor(spans: readonly InputSpan[], watches = false) {
    this.spans = spans;
    this.handedOut = watches ? [] : undefined;
  }

  /** Past the end, the last input again. */
  next(): Json {
    if (this.framesLeft === 0 && this.index < this.spans.length) {
      const span = this.spans[this.index++] as InputSpan;
      this.framesLeft = span.frames;
      this.input = span.input;
    }
    this.framesLeft--;
    const copy = copyJson(this.input);
    if (this.handedOut !== undefined && isObject(copy)) {
      if (this.handedOut.length >= WATCHED_INPUTS) this.changedPath();
      this.handedOut.push([this.input, copy]);
    }
    return copy;
  }

  /** For a cursor that watches: the path of the first value that the game has changed in an input. */
  changedPath(): string | undefined {
    for (const [original, copy] of this.handedOut?.splice(0) ?? [])
      this.changed ??= findChanges(original, copy)[0];
    return this.changed && formatPath(this.changed);
  }
}
