import type { AnyNode } from 'acorn';
import type { BlockKind } from '../verify/reach/code-map.ts';
import { isFunctionOrClass } from './syntax.ts';

/**
 * A default or a field needs a counter only if it may call a source. A function takes its name from what it is assigned
 * to, which a counter would get in the way of.
 */
function valueKind(node: AnyNode, code: string): BlockKind | undefined {
  const text = isFunctionOrClass(node) ? '' : code.slice(node.start, node.end);
  return !text.startsWith('__name(') && /[(`]/.test(text) ? 'value' : undefined;
}

/** The kind of block that `child` is, if it may not run when its parent `node` does. */
export function blockKindOf(child: AnyNode, node: AnyNode, code: string): BlockKind | undefined {
  switch (node.type) {
    case 'IfStatement':
      if (child === node.test) return undefined;
      return child === node.consequent ? 'if' : 'else';
    case 'ConditionalExpression':
      return child === node.test ? undefined : 'branch';
    case 'LogicalExpression':
      return child === node.right ? 'branch' : undefined;
    case 'AssignmentExpression': {
      const isLogical = ['&&=', '||=', '??='].includes(node.operator);
      return isLogical && child === node.right && !isFunctionOrClass(child) ? 'branch' : undefined;
    }
    case 'AssignmentPattern':
      return child === node.right ? valueKind(child, code) : undefined;
    case 'PropertyDefinition':
      return child === node.value ? valueKind(child, code) : undefined;
    case 'CatchClause':
      return child === node.body ? 'catch' : undefined;
    case 'ForStatement':
    case 'ForInStatement':
    case 'ForOfStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return child === node.body ? 'loop' : undefined;
    default:
      return undefined;
  }
}
