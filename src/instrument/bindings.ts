import type { AnyNode } from 'acorn';
import { getOrInsert } from '../contract/get-or-insert.ts';
import { type Binding, bindingOf, type ParsedScript, type Reference } from './script.ts';
import { calleeOf, keyOf } from './syntax.ts';

const NODE_MODULE = /^(?:node:)?(crypto|process|perf_hooks)$/;
const SAME_OBJECT =
  /^(?:globalThis|window|self|global|perf_hooks)\.|\.(?:default|webcrypto|call|apply)(?=\.|$)/g;
const MAX_DEPTH = 16;

type Known = Pick<Binding, 'defs' | 'references'>;

const nameOf = (node: AnyNode) => String('name' in node ? node.name : 'value' in node && node.value);

/** The properties that lead through a pattern to one of its variables. */
function keysTo(pattern: AnyNode | undefined, target: AnyNode): string[] | undefined {
  if (pattern?.type === 'AssignmentPattern') return keysTo(pattern.left, target);
  for (const field of pattern?.type === 'ObjectPattern' ? pattern.properties : []) {
    const below = field.type === 'Property' && keysTo(field.value, target);
    if (below) return [keyOf(field) ?? '?', ...below];
  }
  return pattern === target ? [] : undefined;
}

/** The module and the name of an import. A namespace has no name. */
function importOf(binding: Known | undefined): { from: string; name: string | undefined } | undefined {
  const { node, parent } = binding?.defs[0] ?? {};
  if (parent?.type !== 'ImportDeclaration') return undefined;
  const name = node?.type === 'ImportSpecifier' ? nameOf(node.imported) : undefined;
  return { from: nameOf(parent.source), name: node?.type === 'ImportDefaultSpecifier' ? 'default' : name };
}

/** Follows names from one script to another, and simple aliases to the global that they stand for. */
export class Bindings {
  /** What modules export, and what classic scripts make global. Nothing for a name that is exported twice. */
  private readonly exported = new Map<string, Known | undefined>();
  private readonly globals = new Map<string, Known>();
  private readonly writes = new Map<Known, Reference[]>();

  constructor(scripts: readonly ParsedScript[]) {
    for (const { form, top, free, program } of scripts) {
      const share = (name: string, binding: Known | undefined) =>
        importOf(binding) || this.exported.set(name, this.exported.has(name) ? undefined : binding);
      const declarations = new Set<unknown>();
      for (const node of program.body) {
        if (node.type !== 'ExportNamedDeclaration' || node.source) continue;
        declarations.add(node.declaration);
        for (const { exported, local } of node.specifiers) share(nameOf(exported), bindingOf(local));
      }
      for (const binding of top.variables) {
        const [first] = binding.defs;
        if (form === 'script') this.globals.set(binding.name, binding);
        else if (first && declarations.has(first.parent ?? first.node)) share(binding.name, binding);
      }
      for (const write of form === 'script' ? free : [])
        if (write.writeExpr && write.from === top)
          this.globals.set(write.identifier.name, { defs: [], references: [write] });
    }
  }

  /** The declaration that an identifier or a member of a namespace stands for, in whichever script. */
  resolve(node: AnyNode): Known | undefined {
    if (node.type === 'MemberExpression') {
      const imported = importOf(bindingOf(node.object));
      const isNamespace = imported && !imported.name && !NODE_MODULE.test(imported.from);
      return isNamespace ? this.exported.get(keyOf(node) ?? '') : undefined;
    }
    if (node.type !== 'Identifier') return undefined;
    const own = bindingOf(node);
    const { from = '', name } = importOf(own) ?? {};
    return (
      (name && !NODE_MODULE.test(from) && this.exported.get(name)) || (own ?? this.globals.get(node.name))
    );
  }

  /** The values that are given to a variable, in the order of the text. */
  writesOf(binding: Known): Reference[] {
    return getOrInsert(this.writes, binding, () => binding.references.filter(({ writeExpr }) => writeExpr));
  }

  /** `Math.random`, or `crypto.randomInt` for what was imported from that module. */
  globalPath(node: AnyNode): string | undefined {
    return this.follow(node, 0)?.replace(SAME_OBJECT, '');
  }

  private valueOf(binding: Known, at: number, depth: number): string | undefined {
    const imported = importOf(binding);
    const module = NODE_MODULE.exec(imported?.from ?? '')?.[1];
    if (module) return imported?.name ? `${module}.${imported.name}` : module;
    const { type, node } = binding.defs[0] ?? {};
    // A parameter's default is only one of its values.
    const writes = this.writesOf(binding).filter(({ init }) => !(init && type === 'Parameter'));
    const write = writes.findLast(({ identifier }) => identifier.start <= at) ?? writes.at(-1);
    const keys = write?.partial
      ? keysTo(node && 'id' in node ? (node.id as AnyNode) : undefined, write.identifier)
      : [];
    const path = keys && !(write?.partial && keys.length === 0) && this.follow(write?.writeExpr, depth + 1);
    return path ? [path, ...keys].join('.') : undefined;
  }

  private follow(node: AnyNode | null | undefined, depth: number): string | undefined {
    if (!node || depth > MAX_DEPTH) return undefined;
    const binding = this.resolve(node);
    if (binding) return this.valueOf(binding, node.start, depth);
    switch (node.type) {
      case 'Identifier':
        return node.name;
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
        const isRequire = calleeOf(node) === 'require' && given[0]?.type === 'Literal';
        return isRequire ? NODE_MODULE.exec(nameOf(given[0] as AnyNode))?.[1] : undefined;
      }
      default:
        return undefined;
    }
  }
}
