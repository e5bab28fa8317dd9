import type { TapeStart } from './tape.ts';

/** The most frames in one case: 46 hours at 60 Hz. */
export const MAX_FRAMES = 10_000_000;

/** The least and the most of a search's seed, which may be signed as fast-check prints it, and of its cases. */
export const SEED_RANGE = [-0x8000_0000, 0xffff_ffff] as const;
export const RUNS_RANGE = [1, 0x7fff_ffff] as const;

/** How deeply the arrays and objects of one input may nest. */
export const MAX_INPUT_DEPTH = 100;

/** Plain JSON data. `-0` is allowed and kept; `NaN`, `Infinity` and `undefined` are not. */
export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/** One input, held for one or more frames. */
export interface InputSpan<Input = Json> {
  readonly frames: number;
  readonly input: Input;
}

/** The save from which a late joiner went on, after `frame` of the match: JSON data, or bytes in base64. */
export type StartingSave = { readonly frame: number } & (
  | { readonly data: Json }
  | { readonly bytes: string }
);

/** What a case's world is made from. */
export interface CaseStart {
  readonly level: string;
  /** A uint32. */
  readonly seed: number;
  /** The player's own settings. Default: the simulation's usual ones, if it has any. */
  readonly local?: Json;
  /** The world is loaded from this, and the case counts its frames from there. */
  readonly save?: StartingSave;
  /** For a case that comes from a page's recording. */
  readonly tape?: TapeStart;
}

/** What a simulation is asked to play. */
export interface Case<Input = Json> extends CaseStart {
  /** For a page's golden replay: its format, which says how it is played. Absent for format 2. */
  readonly version?: number;
  readonly inputs: readonly InputSpan<Input>[];
}

export function startOf({ level, seed, local, save, tape }: CaseStart): CaseStart {
  return { level, seed, ...(local !== undefined && { local }), ...(save && { save }), ...(tape && { tape }) };
}

export function countFrames(spans: readonly InputSpan<unknown>[]): number {
  let frames = 0;
  for (const span of spans) frames += span.frames;
  return frames;
}

/** Equality of JSON data: `0` differs from `-0`, and the order of keys does not count. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  const [ours, theirs] = [a, b] as [Record<string, unknown>, Record<string, unknown>];
  let keys = 0;
  for (const key in ours) {
    if (!sameJson(ours[key], theirs[key]) || !Object.hasOwn(theirs, key)) return false;
    keys++;
  }
  return keys === Object.keys(theirs).length;
}

export const isSameStart = (a: CaseStart, b: CaseStart) => sameJson(startOf(a), startOf(b));

/** Drops empty spans and joins neighbours that hold the same input. */
export function mergeSpans<Input>(spans: readonly InputSpan<Input>[]): InputSpan<Input>[] {
  const merged: InputSpan<Input>[] = [];
  for (const span of spans) {
    if (span.frames <= 0) continue;
    const last = merged[merged.length - 1];
    if (last && sameJson(last.input, span.input)) {
      merged[merged.length - 1] = { frames: last.frames + span.frames, input: last.input };
    } else merged.push(span);
  }
  return merged;
}

/** The inputs that lead from frame `start` to frame `end`. */
export function sliceSpans<Input>(
  spans: readonly InputSpan<Input>[],
  start: number,
  end = Infinity,
): InputSpan<Input>[] {
  const slice: InputSpan<Input>[] = [];
  let at = 0;
  for (const span of spans) {
    if (at >= end) break;
    const frames = Math.min(at + span.frames, end) - Math.max(at, start);
    if (frames > 0) slice.push(frames === span.frames ? span : { frames, input: span.input });
    at += span.frames;
  }
  return slice;
}

export function cutCase(played: Case, frames: number): Case {
  return { ...played, inputs: sliceSpans(played.inputs, 0, frames) };
}
