import { type CellWriter, REFERENCE } from './cell-writer.ts';
import type { Graph } from './graph.ts';
import type { Scope } from './ignore.ts';
import { isObject } from './kinds.ts';
import { checkSize } from './limits.ts';
import { FIRST_MEETING, type Numbering } from './numbering.ts';
import { type Parts, readParts } from './parts.ts';

/** One pass over a state with cycles. */
export interface GraphPass {
  readonly graph: Graph;
  readonly numbering: Numbering;
}

/** What an encoder returns in place of a position when the value is nested deeper than it was to go. */
export const TOO_DEEP = -1;

/** As a `maxDepth`: go to any depth, but answer `TOO_DEEP` on meeting an object inside itself. */
export const UNTIL_CYCLE = Number.MAX_SAFE_INTEGER;

/** Writes a value from position `at`, and returns the next position. */
export type Encode = (
  value: unknown,
  scope: Scope | undefined,
  at: number,
  maxDepth: number,
  pass?: GraphPass,
) => number;

/** The encoder for any value. It keeps a stack of its own, so no depth overflows the engine's. */
export function createEncoder(writer: CellWriter): Encode {
  return (root, rootScope, start, maxDepth, pass) => {
    const stack: Parts[] = [];
    const positions: number[] = [];
    // Brent's method: going round a cycle leads back to the object that is open at the last power of two.
    const checkpoints: unknown[] = [];
    let parts: Parts | undefined;
    let next = 0;
    let value = root;
    let scope = rootScope;
    let at = start;
    for (;;) {
      const depth = parts ? stack.length + 1 : 0;
      const number = pass && isObject(value) ? pass.numbering.meet(value, depth) : FIRST_MEETING;
      if (!isObject(value)) at = writer.primitive(value, at);
      else if (number !== FIRST_MEETING) at = writer.cell(number, REFERENCE, at);
      else {
        if (stack.length >= maxDepth) return TOO_DEEP;
        if (maxDepth === UNTIL_CYCLE && parts) {
          const power = 31 - Math.clz32(depth);
          if (depth === 1 << power) checkpoints[power] = value;
          else if (checkpoints[power] === value) return TOO_DEEP;
        }
        checkSize(0, stack.length);
        if (parts) {
          stack.push(parts);
          positions.push(next);
        }
        scope = pass?.graph.get(value) ?? scope;
        parts = readParts(value, scope);
        writer.listener?.object(value, parts.shape?.keys, scope, writer.position(at));
        next = 0;
        at = writer.header(parts, at);
      }
      while (parts && next >= parts.values.length) {
        parts = stack.pop();
        next = positions.pop() ?? 0;
      }
      if (!parts) return at;
      scope = parts.scopes?.[next];
      value = parts.values[next++];
    }
  };
}
