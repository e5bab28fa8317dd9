import type { AnyNode } from 'acorn';
import type { HiddenWrite } from '../../../verify/reach/code-map.ts';
import type { FindOrigin } from './origins.ts';
import { forEachChild } from './syntax.ts';

/** Finds where the user's code writes a private field or a variable of an outer function, in the nodes that it is shown. */
export class HiddenWriteFinder {
  /** The variables that each function declares. */
  private readonly declared = new Map<AnyNode, Set<string>>();
  private readonly candidates: { target: AnyNode; block: number; scope: AnyNode }[] = [];

  private declare(pattern: AnyNode, scope: AnyNode): void {
    if (pattern.type !== 'Identifier') forEachChild(pattern, (child) => this.declare(child, scope));
    else this.declared.set(scope, (this.declared.get(scope) ?? new Set<string>()).add(pattern.name));
  }

  /** `scope` is the function that holds the node. */
  see(node: AnyNode, block: number | undefined, scope: AnyNode): void {
    if (node.type === 'VariableDeclarator') this.declare(node.id, scope);
    else if ('params' in node) for (const parameter of node.params) this.declare(parameter, node);
    const target =
      node.type === 'AssignmentExpression' ? node.left : node.type === 'UpdateExpression' && node.argument;
    if (target && block !== undefined) this.candidates.push({ target, block, scope });
  }

  /** Call when every node has been seen: a variable may be declared below its use. */
  list(findOrigin: FindOrigin): HiddenWrite[] {
    return this.candidates.flatMap(({ target, block, scope }) => {
      const origin = findOrigin(target.start);
      if (!origin) return [];
      const at = { file: origin.file, line: origin.line, column: origin.column, block };
      if (target.type === 'MemberExpression' && target.property.type === 'PrivateIdentifier')
        return { ...at, name: `#${target.property.name}` };
      const isOuter = target.type === 'Identifier' && !this.declared.get(scope)?.has(target.name);
      return isOuter ? { ...at, name: origin.name ?? target.name } : [];
    });
  }
}
