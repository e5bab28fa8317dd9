import type { AnyNode } from 'acorn';
import type { FindOrigin } from './origins.ts';
import { calleeOf, keyOf } from './syntax.ts';

/** What the user's source calls a function, if anything. `holder` is its parent in the tree. */
export function nameFunction(node: AnyNode, holder: AnyNode, findOrigin: FindOrigin): string | undefined {
  const nameOf = (target: AnyNode | null | undefined) => {
    if (target?.type === 'Identifier') return findOrigin(target.start)?.name ?? target.name;
    return target?.type === 'MemberExpression' ? keyOf(target) : undefined;
  };
  if (holder.type === 'CallExpression' && calleeOf(holder) === '__name') {
    const [, kept] = holder.arguments;
    if (kept?.type === 'Literal') return String(kept.value);
  }
  if ('id' in node && node.id) return nameOf(node.id);
  switch (holder.type) {
    case 'Property':
    case 'MethodDefinition':
    case 'PropertyDefinition':
      return keyOf(holder);
    case 'VariableDeclarator':
      return nameOf(holder.id);
    case 'AssignmentExpression':
    case 'AssignmentPattern':
      return nameOf(holder.left);
    default:
      return holder.type === 'ExportDefaultDeclaration' ? 'default' : undefined;
  }
}
