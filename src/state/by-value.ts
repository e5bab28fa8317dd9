import { CellWriter, REFERENCE } from './cell-writer.ts';
import { findGraph, Visits } from './graph.ts';
import type { Scope } from './ignore.ts';
import { isObject } from './kinds.ts';
import { checkSize } from './limits.ts';
import { type Parts, readParts } from './parts.ts';

interface Visit {
  readonly parts: Parts;
  /** Among the objects that are open or lead to a cycle, in the order in which they were met. */
  readonly number: number;
  readonly digest: [number, number];
  /** For each of its values so far that is an object: that object's digest, or the number that it is referred to by. */
  readonly children: (Visit['digest'] | number)[];
  next: number;
  isOpen: boolean;
  leadsToCycle: boolean;
}

const writer = new CellWriter();
const words = new Uint32Array(2);

function finish({ parts, children, digest }: Visit): void {
  let at = writer.header(parts, writer.start());
  let index = 0;
  for (const value of parts.values) {
    const child = isObject(value) ? children[index++] : undefined;
    if (child === undefined) at = writer.primitive(value, at);
    else if (typeof child === 'number') at = writer.cell(child, REFERENCE, at);
    else at = writer.cell(child[0], child[1], writer.cell(-1, REFERENCE, at));
  }
  writer.finish(at, words, 0);
  digest[0] = (words[0] as number) | 0;
  digest[1] = (words[1] as number) | 0;
}

/**
 * A digest in which it does not count whether an object is shared or copied, unless it leads to a cycle. A load may
 * well copy a constant that all units share. It is slower than `Digester`'s, and is never stored.
 * Says whether the state has a cycle.
 */
export function digestByValue(
  state: unknown,
  rootScope: Scope | undefined,
  out: Uint32Array,
  offset: number,
): boolean {
  const graph = rootScope && findGraph(state, rootScope);
  const visits = new Visits<Visit>();
  let numbered = 0;
  let objects = 0;
  const open = (parts: Parts): Visit => {
    checkSize(0, objects++);
    return {
      parts,
      number: numbered++,
      digest: [0, 0],
      children: [],
      next: 0,
      isOpen: true,
      leadsToCycle: false,
    };
  };
  const root = open({ ...readParts([state], undefined), scopes: [rootScope] });
  const stack = [root];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    if (top.next === top.parts.values.length) {
      finish(top);
      top.isOpen = false;
      stack.pop();
      if (top.leadsToCycle) (stack.at(-1) ?? top).leadsToCycle = true;
      else numbered = top.number;
      continue;
    }
    const scope = top.parts.scopes?.[top.next];
    const value = top.parts.values[top.next++];
    if (!isObject(value)) continue;
    const known = visits.within(graph ? undefined : scope);
    const met = known.get(value);
    const isReference = met !== undefined && (met.isOpen || met.leadsToCycle);
    const visit = met ?? open(readParts(value, graph?.get(value) ?? scope));
    top.leadsToCycle ||= isReference;
    top.children.push(isReference ? visit.number : visit.digest);
    if (met) continue;
    known.set(value, visit);
    stack.push(visit);
  }
  out.set(root.digest, offset);
  return root.leadsToCycle;
}
