import { type InputSpan, type Json, mergeSpans } from '../../contract/case.ts';

/** A checkpoint or a save of a world in one frame. `restore` is gone once it has been dropped to save memory. */
export interface Mark {
  restore: (() => unknown) | undefined;
}

/** The inputs of one run from frame `from` on. Those before are its parent's, so that runs share them. */
export interface Branch {
  readonly parent: Branch | undefined;
  readonly from: number;
  /** Of frame `from`. */
  readonly mark?: Mark | undefined;
  /** Set when the run ends. */
  inputs: readonly Json[];
}

/** A state, as the way to it. */
export interface Waypoint {
  readonly branch: Branch;
  readonly frame: number;
}

/** Goes on from a waypoint. It holds on to no run that it does not need. */
export function branchAt(way: Branch | undefined, from: number, mark?: Mark): Branch {
  let parent = way;
  while (parent && parent.from >= from) parent = parent.parent;
  return { parent, from, mark, inputs: [] };
}

/** One input for each frame. */
export function inputsTo({ branch, frame }: Waypoint): Json[] {
  const inputs = new Array<Json>(frame).fill(null);
  let end = frame;
  for (let part: Branch | undefined = branch; part; part = part.parent) {
    for (; end > part.from; end--) inputs[end - 1] = part.inputs[end - 1 - part.from] as Json;
  }
  return inputs;
}

export function toSpans(inputs: readonly Json[]): InputSpan[] {
  return mergeSpans(inputs.map((input) => ({ frames: 1, input })));
}

export function fromSpans(spans: readonly InputSpan[]): Json[] {
  return spans.flatMap(({ frames, input }) => new Array<Json>(frames).fill(input));
}
