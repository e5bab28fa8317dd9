import type { AnyNode } from 'acorn';
import { PEEK_GLOBAL } from '../protocol/counters.ts';
import type { Edits } from './edits.ts';
import type { ParsedScript } from './script.ts';
import { entryOf, keyOf } from './syntax.ts';
import { findTimings } from './timings.ts';

const CALLS_AT_ONCE =
  /^(map|flatMap|filter|forEach|reduce|some|every|find(Last)?(Index)?|sort|toSorted|from)$/;

/** No state can hold such a function. */
function isCalledAtOnce(node: AnyNode, holder: AnyNode): boolean {
  if (holder.type !== 'CallExpression') return false;
  const { callee } = holder;
  return callee === node || (callee.type === 'MemberExpression' && CALLS_AT_ONCE.test(keyOf(callee) ?? ''));
}

/**
 * Lets the sandbox ask each closure for its variables: while the global is set, a call hands those to it and does
 * nothing else. That costs nothing when a closure is made. Gives the functions that can be asked.
 */
export function exposeClosures(script: ParsedScript, edits: Edits): Set<AnyNode> {
  const { scopes, functions, top } = script;
  const byNode = new Map(scopes.map((scope) => [scope.block, scope]));
  const exposed = new Set<AnyNode>();
  for (const { node, holder } of functions) {
    if (node.generator || isCalledAtOnce(node, holder)) continue;
    const names = new Set<string>();
    for (const { resolved } of byNode.get(node)?.through ?? []) {
      const declaration = resolved?.defs[0]?.node;
      if (!resolved || !declaration || declaration === node || resolved.scope.variableScope === top) continue;
      if (!findTimings(script).has(resolved)) names.add(resolved.name);
    }
    if (names.size === 0) continue;
    const peek = `${PEEK_GLOBAL}({${[...names].join()}})`;
    if (node.body.type === 'BlockStatement')
      edits.open(entryOf(node.body), `;if(${PEEK_GLOBAL})return ${peek};`);
    else edits.wrap(node.body, `(${PEEK_GLOBAL}?${peek}:(`, '))');
    exposed.add(node);
  }
  return exposed;
}
