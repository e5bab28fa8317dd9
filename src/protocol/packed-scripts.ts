import type { Case, InputSpan, Json } from '../contract/case.ts';
import type { Script } from './script.ts';

/**
 * Scripts on their way to another process. Sending a span as an object costs more than playing it does in a
 * small game, so spans travel as numbers, and a case that several scripts share travels once.
 */
export interface PackedScripts {
  readonly inputs: readonly Json[];
  /** For each span of each case in turn: its frames, and its index in `inputs`. */
  readonly spans: Uint32Array;
  readonly cases: readonly (readonly [start: Omit<Case, 'inputs'>, spans: number])[];
  readonly scripts: readonly (Omit<Script, 'case'> & { readonly case: number })[];
}

/** A Map would take `-0` for `0`. */
const MINUS_ZERO = Symbol();

export function packScripts(scripts: readonly Script[]): PackedScripts {
  const cases = [...new Set(scripts.map((script) => script.case))];
  const spans = new Uint32Array(2 * cases.reduce((sum, played) => sum + played.inputs.length, 0));
  const inputs: Json[] = [];
  const indices = new Map<unknown, number>();
  let at = 0;
  for (const played of cases) {
    for (const { frames, input } of played.inputs) {
      const key = Object.is(input, -0) ? MINUS_ZERO : input;
      let index = indices.get(key);
      if (index === undefined) {
        index = inputs.push(input) - 1;
        indices.set(key, index);
      }
      spans[at++] = frames;
      spans[at++] = index;
    }
  }
  return {
    inputs,
    spans,
    cases: cases.map(({ inputs: own, ...start }) => [start, own.length]),
    scripts: scripts.map((script) => ({ ...script, case: cases.indexOf(script.case) })),
  };
}

export function unpackScripts({ inputs, spans, cases, scripts }: PackedScripts): Script[] {
  let at = 0;
  const unpacked = cases.map(([start, length]): Case => {
    const list: InputSpan[] = [];
    while (list.length < length)
      list.push({ frames: spans[at++] as number, input: inputs[spans[at++] as number] as Json });
    return { ...start, inputs: list };
  });
  return scripts.map((script) => ({ ...script, case: unpacked[script.case] as Case }));
}
