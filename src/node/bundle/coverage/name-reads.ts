import type { AnyNode, MemberExpression } from 'acorn';
import type { CodeStatement } from '../../../verify/reach/code-map.ts';
import type { FindOrigin } from './origins.ts';
import { calleeOf, keyOf } from './syntax.ts';

const IS_FUNCTION = /^(ArrowFunction|Function|Class)(Expression|Declaration)$/;

/** Finds where the user's code reads the name of a class or a function, in the nodes that it is shown. */
export class NameReadFinder {
  /** The variables that are known to hold a class or a function. */
  private readonly functions = new Set<string>();
  /** Those that are declared with some other value. */
  private readonly others = new Set<string>();
  private readonly staticMembers: AnyNode[] = [];
  private readonly candidates: { node: MemberExpression; block: number }[] = [];

  private declare(node: AnyNode | null | undefined): void {
    if (node?.type === 'Identifier') this.functions.add(node.name);
  }

  see(node: AnyNode, holder: AnyNode, block: number | undefined): void {
    if (IS_FUNCTION.test(node.type) && 'id' in node) this.declare(node.id);
    else if ('callee' in node) this.declare(node.callee);
    else if (node.type === 'StaticBlock' || ('static' in node && node.static)) this.staticMembers.push(node);
    else if (node.type === 'BinaryExpression' && node.operator === 'instanceof') this.declare(node.right);
    else if (node.type === 'VariableDeclarator' && node.init && this.isFunction(node.init))
      this.declare(node.id);
    else if (node.type === 'VariableDeclarator' && node.init && node.id.type === 'Identifier')
      this.others.add(node.id.name);
    const isAssigned = holder.type === 'AssignmentExpression' && holder.left === node;
    if (block !== undefined && node.type === 'MemberExpression' && keyOf(node) === 'name' && !isAssigned)
      this.candidates.push({ node, block });
  }

  private isFunction(node: AnyNode): boolean {
    // By convention, a parameter with a capital is a class.
    if (node.type === 'Identifier')
      return (
        this.functions.has(node.name) || (/^[A-Z]([a-z]|\d*$)/.test(node.name) && !this.others.has(node.name))
      );
    if (node.type === 'ThisExpression')
      return this.staticMembers.some(({ start, end }) => start <= node.start && node.end <= end);
    if (node.type === 'MemberExpression') return keyOf(node) === 'constructor';
    if (node.type === 'MetaProperty') return node.meta.name === 'new';
    return IS_FUNCTION.test(node.type) || calleeOf(node) === '__name';
  }

  /** Call when every node has been seen: a class may be declared below its use. */
  list(findOrigin: FindOrigin): CodeStatement[] {
    return this.candidates.flatMap(({ node, block }) => {
      const origin = this.isFunction(node.object) && findOrigin(node.property.start);
      return origin ? { file: origin.file, line: origin.line, column: origin.column, block } : [];
    });
  }
}
