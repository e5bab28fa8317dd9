import type { AnyNode, Program } from 'acorn';
import { calleeOf, keyOf } from './syntax.ts';

/** A variable, which stands for the properties `keys` of `value` if that is known. */
interface Binding {
  readonly at: number;
  readonly scope: AnyNode;
  readonly value: AnyNode | null | undefined;
  readonly keys: readonly string[];
}

/** As esbuild names the namespace of one of Node's modules. */
const NODE_MODULE = /^import_(?:node_)?(crypto|process|perf_hooks)\d*$/;
const SAME_OBJECT =
  /^(?:globalThis|window|self|global|perf_hooks)\.|\.(?:default|webcrypto|call|apply)(?=\.|$)/g;
const MAX_DEPTH = 16;

/** For each variable that other scripts declare, the global that it stands for. */
export type SharedAliases = ReadonlyMap<string, string>;

/** Follows simple aliases to the global that an expression stands for. esbuild lets no variable shadow another. */
export class GlobalPaths {
  private readonly bindings = new Map<string, Binding[]>();
  private readonly shared: SharedAliases | undefined;

  constructor(shared?: SharedAliases) {
    this.shared = shared;
  }

  /** A page's classic scripts share their top level, so one may call through an alias that another declares. */
  static sharedBy(scripts: readonly Program[]): SharedAliases {
    const aliases = new Map<string, string>();
    for (const script of scripts) {
      const paths = new GlobalPaths();
      for (const statement of script.body) {
        if (statement.type === 'VariableDeclaration')
          for (const { id, init } of statement.declarations) paths.declare(id, init, script);
        else if (
          statement.type === 'ExpressionStatement' &&
          statement.expression.type === 'AssignmentExpression'
        )
          paths.declare(statement.expression.left, statement.expression.right, script);
      }
      for (const name of paths.bindings.keys()) {
        const path = paths.variable(name, script.end - 1, 0);
        if (path) aliases.set(name, path);
      }
    }
    return aliases;
  }

  declare(target: AnyNode | null, value: Binding['value'], scope: AnyNode, keys: string[] = []): void {
    if (target?.type === 'Identifier') {
      const known = this.bindings.get(target.name) ?? [];
      known.push({ at: target.start, scope, value, keys });
      this.bindings.set(target.name, known);
    } else if (target?.type === 'ObjectPattern') {
      for (const field of target.properties) {
        if (field.type === 'Property')
          this.declare(field.value, value, scope, [...keys, keyOf(field) ?? '?']);
      }
    } else if (target?.type === 'AssignmentPattern') this.declare(target.left, value, scope, keys);
    else if (target?.type === 'ArrayPattern')
      for (const item of target.elements) this.declare(item, null, scope);
  }

  /** `Math.random`, or `crypto.randomInt` for what was imported from that module. */
  of(node: AnyNode): string | undefined {
    return this.follow(node, 0)?.replace(SAME_OBJECT, '');
  }

  private variable(name: string, at: number, depth: number): string | undefined {
    const module = NODE_MODULE.exec(name)?.[1];
    const visible = this.bindings.get(name)?.filter(({ scope }) => scope.start <= at && at < scope.end) ?? [];
    const binding = visible.findLast((other) => other.at <= at && other.value) ?? visible.at(-1);
    if (module || !binding) return module ?? this.shared?.get(name) ?? name;
    const path = this.follow(binding.value, depth + 1);
    return path && [path, ...binding.keys].join('.');
  }

  private follow(node: Binding['value'], depth: number): string | undefined {
    if (!node || depth > MAX_DEPTH) return undefined;
    switch (node.type) {
      case 'Identifier':
        return this.variable(node.name, node.start, depth);
      case 'MemberExpression': {
        const path = this.follow(node.object, depth + 1);
        return path && `${path}.${keyOf(node) ?? '?'}`;
      }
      case 'ChainExpression':
        return this.follow(node.expression, depth);
      case 'SequenceExpression':
        return this.follow(node.expressions.at(-1), depth);
      case 'CallExpression': {
        const { callee, arguments: given } = node;
        if (callee.type === 'MemberExpression' && keyOf(callee) === 'bind')
          return this.follow(callee.object, depth + 1);
        const isRequire = /^(__)?require\d*$/.test(calleeOf(node) ?? '');
        return isRequire && given[0]?.type === 'Literal'
          ? String(given[0].value).replace(/^node:/, '')
          : undefined;
      }
      default:
        return undefined;
    }
  }
}
