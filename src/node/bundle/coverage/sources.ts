import type { AnyNode, CallExpression, NewExpression } from 'acorn';
import type { SourceKind } from '../../../protocol/source-kinds.ts';
import type { CodeSource } from '../../../verify/reach/code-map.ts';
import { GlobalPaths, type SharedAliases } from './global-paths.ts';
import type { FindOrigin } from './origins.ts';
import { keyOf } from './syntax.ts';

type Found = Pick<CodeSource, 'kind' | 'name'>;

const FUNCTIONS: readonly [SourceKind, RegExp][] = [
  ['ambient-random', /^(Math\.random|crypto\.(getRandomValues|random(Bytes|Fill|FillSync|Int|UUID)))$/],
  ['wall-clock', /^((Date|performance)\.now|process\.(uptime|hrtime(\.bigint)?)|Temporal\.Now\.\w+)$/],
  ['timer', /^(set(Timeout|Interval|Immediate)|AbortSignal\.timeout)$/],
  ['garbage-collection', /^FinalizationRegistry$/],
];

function knownFunction(path = ''): Found | undefined {
  const kind = FUNCTIONS.find(([, pattern]) => pattern.test(path))?.[0];
  return kind && { kind, name: path };
}

function isLeftOut(node: AnyNode | undefined): boolean {
  if (node?.type === 'ArrayExpression') return node.elements.length === 0;
  if (node?.type === 'UnaryExpression') return node.operator === 'void';
  return node === undefined || (node.type === 'Identifier' && node.name === 'undefined');
}

function called(
  { type, callee, arguments: given }: CallExpression | NewExpression,
  path = '',
): Found | undefined {
  // Without `new`, it ignores its arguments.
  if (path === 'Date' && type === 'CallExpression') return { kind: 'wall-clock', name: 'Date' };
  if (path === 'Date') return given.length === 0 ? { kind: 'wall-clock', name: 'new Date' } : undefined;
  const method = (callee.type === 'MemberExpression' && keyOf(callee)) || '';
  if (method === 'deref' && given.length === 0) return { kind: 'garbage-collection', name: method };
  const name = /^Intl\.\w+$/.test(path)
    ? path
    : /^(localeCompare|toLocale\w*(String|Case))$/.exec(method)?.[0];
  if (!name) return knownFunction(path);
  return isLeftOut(given[name === 'localeCompare' ? 1 : 0]) ? { kind: 'locale', name } : undefined;
}

/** Whether a function is handed on, as in `shuffle(deck, Math.random)`, to be called where no alias leads. */
function isHandedOn(node: AnyNode, holder: AnyNode): boolean {
  if ('arguments' in holder) return node !== holder.callee;
  if (holder.type === 'AssignmentExpression')
    return node === holder.right && holder.left.type !== 'Identifier';
  if (holder.type === 'AssignmentPattern' || holder.type === 'LogicalExpression')
    return node === holder.right;
  return (holder.type === 'Property' || holder.type === 'PropertyDefinition') && node === holder.value;
}

/** Finds the user's calls of randomness, clocks, timers, the locale and weak references, in the nodes that it is shown. */
export class SourceFinder {
  private readonly paths: GlobalPaths;
  private readonly candidates: { node: AnyNode; block: number }[] = [];

  constructor(shared?: SharedAliases) {
    this.paths = new GlobalPaths(shared);
  }

  declareParameter(parameter: AnyNode, scope: AnyNode): void {
    this.paths.declare(parameter, undefined, scope);
  }

  /** `scope` is the function that holds the node. */
  see(node: AnyNode, holder: AnyNode, block: number | undefined, scope: AnyNode): void {
    if (node.type === 'VariableDeclarator') this.paths.declare(node.id, node.init, scope);
    else if (node.type === 'AssignmentExpression') this.paths.declare(node.left, node.right, scope);
    else if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration')
      this.paths.declare(node.id, undefined, scope);
    if (block === undefined) return;
    if ('callee' in node || (node.type === 'MemberExpression' && isHandedOn(node, holder)))
      this.candidates.push({ node, block });
  }

  /** Call when every node has been seen: an alias may be declared below its use. */
  list(findOrigin: FindOrigin): { source: CodeSource; node: AnyNode }[] {
    return this.candidates.flatMap(({ node, block }) => {
      const found =
        'callee' in node ? called(node, this.paths.of(node.callee)) : knownFunction(this.paths.of(node));
      // In a chain of calls, the method has a line of its own.
      const named = 'callee' in node && node.callee.type === 'MemberExpression' ? node.callee.property : node;
      const origin = found && findOrigin(named.start);
      if (!origin) return [];
      const { file, line, column } = origin;
      const handedOn = !('callee' in node) && ({ isHandedOn: true } as const);
      return { source: { ...found, file, line, column, block, ...handedOn }, node };
    });
  }
}
