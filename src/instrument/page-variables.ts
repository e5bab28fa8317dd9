import { basename } from 'node:path';
import type { AnyNode } from 'acorn';
import { CODE_GLOBALS, HITS, MARK_GLOBAL } from '../protocol/counters.ts';
import { IMPORT_GLOBAL } from '../protocol/experiment.ts';
import { VARIABLES_GLOBAL } from '../protocol/page.ts';
import type { Edits } from './edits.ts';
import { bindingOf, type ParsedScript } from './script.ts';
import { isDirective, keyOf } from './syntax.ts';

/** What comes before a function that holds a whole game: nothing, or a wait for the page to load. */
const STARTS_GAME =
  /^[\s(!;+~]*(async\s*)?$|onload\s*=|["'](load|DOMContentLoaded)["']|^(\$|jQuery)\(\s*$|\.ready\(\s*$/;

/** A worker may load the same script, and has none of the sandbox's globals. */
const WITHOUT_SANDBOX = `(globalThis.${HITS}=[],globalThis.${MARK_GLOBAL}=()=>[],globalThis.${IMPORT_GLOBAL}=globalThis.${CODE_GLOBALS.wrote}=(value)=>value,()=>{})`;

type Reader = readonly [name: string, expression: string];

function declaredIn(body: readonly AnyNode[], { findOrigin }: ParsedScript): Reader[] {
  return body.flatMap((statement) => {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    return (node?.type === 'VariableDeclaration' ? node.declarations : []).flatMap(({ id }): Reader[] => {
      const origin = findOrigin(id.start);
      return origin && id.type === 'Identifier' ? [[origin.name ?? id.name, id.name]] : [];
    });
  });
}

/** `window.score = 0`, and the `score = 0` by which a classic script makes a global too. */
function assignedGlobals({ uses, form }: ParsedScript): Reader[] {
  const freeName = (node: AnyNode) =>
    node.type === 'Identifier' && !bindingOf(node) ? node.name : undefined;
  return uses.flatMap(({ node, block }): Reader[] => {
    if (node.type !== 'AssignmentExpression' || block === undefined) return [];
    const { left } = node;
    const isOnWindow =
      left.type === 'MemberExpression' && /^(window|globalThis)$/.test(freeName(left.object) ?? '');
    const name = isOnWindow ? keyOf(left) : form === 'script' && freeName(left);
    return name && /^[\w$]+$/.test(name) ? [[name, `globalThis["${name}"]`]] : [];
  });
}

/** The bodies of the functions that are wrapped around the game. */
function wrappedGames({ program, functions, code }: ParsedScript): AnyNode[][] {
  const size = ({ start, end }: AnyNode) => end - start;
  let next = 0;
  return program.body.flatMap((statement) => {
    const first = next;
    while ((functions[next]?.node.start ?? Infinity) < statement.end) next++;
    const [largest] = functions
      .slice(first, next)
      .map(({ node }) => node)
      .sort((a, b) => size(b) - size(a));
    if (statement.type !== 'ExpressionStatement' || largest?.body.type !== 'BlockStatement') return [];
    return STARTS_GAME.test(code.slice(statement.start, largest.start)) ? [largest.body.body] : [];
  });
}

/**
 * Hands the sandbox a way to read the variables of the top level, and of a function that is wrapped around the game.
 * Gives the statement that has to come first.
 */
export function exposeTopLevel(script: ParsedScript, edits: Edits): string {
  const name = JSON.stringify(basename(script.file).replaceAll('<', '_'));
  const handOver = (readers: readonly Reader[], fallback = '') => {
    const fields = Array.from(new Map(readers), ([key, value]) => `["${key}"]:()=>${value}`);
    return `;(globalThis.${VARIABLES_GLOBAL}${fallback})(${name},{${fields.join()}});`;
  };
  for (const body of wrappedGames(script)) {
    const first = body.find((statement) => !isDirective(statement));
    if (first) edits.insert(first.start, handOver(declaredIn(body, script)));
  }
  return handOver(
    [...assignedGlobals(script), ...declaredIn(script.program.body, script)],
    `??=${WITHOUT_SANDBOX}`,
  );
}
