import type { AnyNode, Function as FunctionNode, MemberExpression, Property } from 'acorn';

export type TextRange = Pick<AnyNode, 'start' | 'end'>;

export type AnyFunction = AnyNode & FunctionNode;

export const isFunctionOrClass = ({ type }: AnyNode) =>
  /^(ArrowFunction|Function|Class)(Expression|Declaration)$/.test(type);

export const isDirective = (node: AnyNode) =>
  node.type === 'ExpressionStatement' && node.directive !== undefined;

/** Where a statement can go that is to run first in this body. */
export function entryOf({ start, body }: { start: number; body: readonly AnyNode[] }): number {
  return body.findLast(isDirective)?.end ?? start + 1;
}

function isOptional(node: AnyNode): boolean {
  if (node.type === 'CallExpression') return node.optional || isOptional(node.callee);
  return node.type === 'MemberExpression' && (node.optional || isOptional(node.object));
}

/** Whether an expression can change an object, and can be passed through a function. A part of `a?.b().c` cannot. */
export function mayWrite(node: AnyNode): boolean {
  if (node.type === 'UnaryExpression') return node.operator === 'delete';
  if (node.type === 'CallExpression') return !isOptional(node);
  if (node.type === 'ChainExpression') return node.expression.type === 'CallExpression';
  return node.type === 'AssignmentExpression' || node.type === 'UpdateExpression';
}

/** The name of a property, unless it is only known at run time. */
export function keyOf(node: MemberExpression | Pick<Property, 'key' | 'computed'> | KeyedMember) {
  const key = 'key' in node ? node.key : node.property;
  if (key.type === 'Literal') return String(key.value);
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return key.type === 'Identifier' && !node.computed ? key.name : undefined;
}

type KeyedMember = Extract<AnyNode, { type: 'MethodDefinition' | 'PropertyDefinition' }>;

/** What an assignment, `++` or `--` writes to. */
export function assignedBy(node: AnyNode): AnyNode | undefined {
  if (node.type === 'AssignmentExpression') return node.left;
  return node.type === 'UpdateExpression' ? node.argument : undefined;
}

/** The function that a node calls by a plain name. */
export function calleeOf(node: AnyNode | undefined): string | undefined {
  return node?.type === 'CallExpression' && node.callee.type === 'Identifier' ? node.callee.name : undefined;
}
