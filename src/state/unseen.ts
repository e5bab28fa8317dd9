import { findGraph, Visits } from './graph.ts';
import { describeHidden, extraKeys, withArticle } from './hidden.ts';
import { compileIgnore, IGNORED, type Scope } from './ignore.ts';
import { isObject, kindOf } from './kinds.ts';
import { checkSize } from './limits.ts';
import { keysTo, type Parts, readParts } from './parts.ts';
import { extendPath, formatLinkedPath, type LinkedPath } from './path.ts';

/** A place in a state where there is more than equality can see. */
export interface Unseen {
  path: string;
  /** A noun phrase: "a WeakMap", "private field #hp of Player". */
  what: string;
}

const MAX_FOUND = 5;

/** The first few places, shallowest first, and only one for each kind of thing. */
export function findUnseen(
  state: unknown,
  options: { readonly ignore?: readonly string[] } = {},
  onObject?: (object: object, parts: Parts, path: (below?: string[]) => string) => void,
): Unseen[] {
  const rootScope = compileIgnore(options.ignore);
  // Only an ignore pattern can tell a graph from a tree here.
  const graph = rootScope && findGraph(state, rootScope);
  const visits = new Visits<true>();
  const found = new Map<string, Unseen>();
  const queue: Visit[] = [];
  const meet = (value: unknown, scope: Scope | undefined, owner?: Visit, index = 0): void => {
    if (isObject(value)) {
      const known = visits.within(graph ? undefined : scope);
      if (known.has(value)) return;
      known.set(value, true);
      checkSize(0, queue.length);
      queue.push({ parts: readParts(value, graph?.get(value) ?? scope), value, scope, owner, index });
    } else if (typeof value === 'symbol' && !value.description) {
      report('a symbol without a description', owner, index);
    }
  };
  const report = (what: string, owner: Visit | undefined, index: number, below: string[] = []): void => {
    if (found.has(what) || found.size >= MAX_FOUND) return;
    found.set(what, { path: formatLinkedPath(extendPath(pathTo(owner, index), below)), what });
  };

  meet(state, rootScope);
  for (const visit of queue) {
    const { value, parts, owner, index } = visit;
    const scope = graph?.get(value) ?? visit.scope;
    onObject?.(value, parts, (below = []) => formatLinkedPath(extendPath(pathTo(owner, index), below)));
    const what = describeHidden(value, parts);
    if (what) report(what, owner, index);
    // A collection that is read as a list has fields of its own.
    const extra =
      parts.shape || kindOf(value) !== parts.kind
        ? undefined
        : extraKeys(value, parts).find((key) => scope?.step(key) !== IGNORED);
    if (extra !== undefined) report(`a named field on ${withArticle(parts.kind)}`, owner, index, [extra]);
    for (let at = 0; at < parts.values.length; at++) meet(parts.values[at], parts.scopes?.[at], visit, at);
  }
  return [...found.values()];
}

interface Visit {
  readonly value: object;
  readonly scope: Scope | undefined;
  readonly parts: Parts;
  readonly owner: Visit | undefined;
  /** Among the owner's values. */
  readonly index: number;
}

function pathTo(owner: Visit | undefined, index: number): LinkedPath {
  const steps: string[][] = [];
  for (let visit = owner, at = index; visit; at = visit.index, visit = visit.owner) {
    steps.push(keysTo(visit.parts, at));
  }
  return extendPath(undefined, steps.reverse().flat());
}
