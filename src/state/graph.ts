import type { Scope } from './ignore.ts';
import { isObject } from './kinds.ts';
import { checkSize } from './limits.ts';
import { type Parts, readParts } from './parts.ts';

/**
 * How to read a state with cycles. Each object is read once, however many paths lead to it, so a field is
 * ignored if any of those paths says so: this holds the scope of each object that a pattern reaches.
 */
export type Graph = ReadonlyMap<object, Scope>;

/** A value for each object in each scope: one object can look different along two paths. */
export class Visits<Value> {
  readonly #plain = new Map<object, Value>();
  readonly #scoped = new Map<Scope, Map<object, Value>>();

  within(scope: Scope | undefined): Map<object, Value> {
    if (!scope) return this.#plain;
    if (!this.#scoped.has(scope)) this.#scoped.set(scope, new Map());
    return this.#scoped.get(scope) as Map<object, Value>;
  }
}

/** `undefined` if the state has no cycle outside what is ignored. */
export function findGraph(state: unknown, scope: Scope | undefined): Graph | undefined {
  return hasCycle(state, scope) ? mergeScopes(state, scope) : undefined;
}

export function hasCycle(state: unknown, rootScope: Scope | undefined): boolean {
  const visits = new Visits<{ parts: Parts | undefined; next: number }>();
  const stack: { parts: Parts | undefined; next: number }[] = [];
  let objects = 0;
  let value = state;
  let scope = rootScope;
  for (;;) {
    if (isObject(value)) {
      const known = visits.within(scope).get(value);
      if (known?.parts) return true;
      if (!known) {
        checkSize(0, ++objects);
        const visit = { parts: readParts(value, scope), next: 0 };
        visits.within(scope).set(value, visit);
        stack.push(visit);
      }
    }
    let top = stack.at(-1);
    while (top?.parts && top.next >= top.parts.values.length) {
      top.parts = undefined;
      stack.pop();
      top = stack.at(-1);
    }
    if (!top?.parts) return false;
    scope = top.parts.scopes?.[top.next];
    value = top.parts.values[top.next++];
  }
}

/** How the state is read if it has a cycle. */
export function mergeScopes(state: unknown, rootScope: Scope | undefined): Graph {
  const merged = new Map<object, Scope>();
  const visits = new Visits<true>();
  // No deeper than the longest pattern.
  const visit = (value: unknown, scope: Scope | undefined): void => {
    if (!scope || !isObject(value)) return;
    merged.set(value, merged.get(value)?.union(scope) ?? scope);
    if (scope.isLast || visits.within(scope).has(value)) return;
    visits.within(scope).set(value, true);
    const { values, scopes } = readParts(value, scope);
    for (let at = 0; at < values.length; at++) visit(values[at], scopes?.[at]);
  };
  visit(state, rootScope);
  return merged;
}
