import type { AnyNode } from 'acorn';
import type { CodeStatement } from '../verify/reach/code-map.ts';
import type { Bindings } from './bindings.ts';
import { atOrigin } from './origins.ts';
import type { ParsedScript } from './script.ts';
import { calleeOf, isFunctionOrClass, keyOf } from './syntax.ts';

const MAX_ALIASES = 8;

/** Where the script reads the name of a class or of a function. */
export function findNameReads({ uses, findOrigin }: ParsedScript, bindings: Bindings): CodeStatement[] {
  const called = new Set<AnyNode>();
  const statics: AnyNode[] = [];
  for (const { node } of uses) {
    if ('callee' in node) called.add(node.callee);
    else if (node.type === 'BinaryExpression' && node.operator === 'instanceof') called.add(node.right);
    else if (node.type === 'ClassBody')
      statics.push(...node.body.filter((member) => member.type === 'StaticBlock' || member.static));
  }

  function isFunction(node: AnyNode, aliases = 0): boolean {
    if (node.type === 'ThisExpression')
      return statics.some(({ start, end }) => start <= node.start && node.end <= end);
    if (node.type === 'MemberExpression') return keyOf(node) === 'constructor';
    if (node.type === 'MetaProperty') return node.meta.name === 'new';
    if (node.type !== 'Identifier') return isFunctionOrClass(node) || calleeOf(node) === '__name';
    const { defs = [], references = [] } = bindings.resolve(node) ?? {};
    const { type, node: declaration } = defs[0] ?? {};
    if (type === 'FunctionName' || type === 'ClassName') return true;
    if (references.some(({ identifier }) => called.has(identifier))) return true;
    const isPlain = declaration?.type === 'VariableDeclarator' && declaration.id.type === 'Identifier';
    if (isPlain && declaration.init)
      return aliases < MAX_ALIASES && isFunction(declaration.init, aliases + 1);
    // By convention, a parameter with a capital is a class.
    return /^[A-Z]([a-z]|\d*$)/.test(node.name);
  }

  return uses.flatMap(({ node, holder, block }) => {
    if (node.type !== 'MemberExpression' || keyOf(node) !== 'name' || block === undefined) return [];
    const isAssigned = holder.type === 'AssignmentExpression' && holder.left === node;
    return !isAssigned && isFunction(node.object) ? atOrigin(findOrigin, node.property, { block }) : [];
  });
}
