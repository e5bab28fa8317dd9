import type { AnyNode } from 'acorn';
import type { FieldWrite } from '../verify/reach/code-map.ts';
import type { ParsedScript } from './script.ts';
import { assignedBy, keyOf } from './syntax.ts';

const MUTATING_METHOD = /^(push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear)$/;

/** `game.heroes[i].hp` has the names `game`, `heroes` and `hp`. */
function namesIn(node: AnyNode): string[] {
  if (node.type === 'Identifier') return [node.name];
  return node.type === 'MemberExpression' ? namesIn(node.object).concat(keyOf(node) ?? []) : [];
}

/** The field that an expression sets or deletes, or the collection that it changes. */
function targetOf(node: AnyNode): AnyNode | undefined {
  if (node.type === 'CallExpression' && node.callee.type === 'MemberExpression')
    return MUTATING_METHOD.test(keyOf(node.callee) ?? '') ? node.callee.object : undefined;
  const target =
    node.type === 'UnaryExpression' && node.operator === 'delete' ? node.argument : assignedBy(node);
  return target?.type === 'MemberExpression' ? target : undefined;
}

/** Where the script changes an object, or gives a new one a field. */
export function findFieldWrites({ uses }: ParsedScript): FieldWrite[] {
  return uses.flatMap(({ node, holder, block }): FieldWrite[] => {
    if (block === undefined) return [];
    if (node.type === 'PropertyDefinition' || (node.type === 'Property' && holder.type !== 'ObjectPattern')) {
      const name = keyOf(node);
      return name === undefined ? [] : [{ block, names: [name], isInitial: true }];
    }
    const target = targetOf(node);
    return target ? [{ block, names: namesIn(target) }] : [];
  });
}
