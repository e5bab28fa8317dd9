import type { AnyNode, CallExpression } from 'acorn';
import type { Bindings } from './bindings.ts';
import type { Use } from './outline.ts';
import { bindingOf, type ParsedScript } from './script.ts';
import { keyOf, type TextRange } from './syntax.ts';

/** A value is followed to this many places, and this many numbers are noted on its way. */
const MOST = { places: 200, numbers: 6 };

/** A node, and the script that has it. */
export interface Placed<Node = AnyNode> {
  readonly script: ParsedScript;
  readonly node: Node;
}

/** Where the value of one call goes, as far as variables and returns show. */
export interface Flow {
  /** The calls of helpers, which are functions that only hand the value on. A helper's own such calls are left out. */
  readonly calls: (Placed & Use)[];
  /** The blocks that a condition on the value chooses, each with the call in `calls` that leads there, if any. */
  readonly guarded: { script: ParsedScript; block: number; via: AnyNode | undefined }[];
  /** The numbers that it is scaled by or compared with, on its way to those conditions. */
  readonly numbers: Set<number>;
}

const isWithin = (inner: TextRange, outer: TextRange) => inner.start >= outer.start && inner.end <= outer.end;

const childrenOf = (node: AnyNode): AnyNode[] =>
  Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === 'string');

/** The nodes around one, from its parent outwards. */
function ancestorsOf({ script, node }: Placed): AnyNode[] {
  const path: AnyNode[] = [];
  for (let at: AnyNode | undefined = script.program; at && at !== node; ) {
    path.unshift(at);
    const children: AnyNode[] = childrenOf(at);
    at = children.includes(node) ? node : children.find((child) => isWithin(node, child));
  }
  return path;
}

function conditionOf(node: AnyNode): AnyNode | undefined {
  if (node.type === 'IfStatement' || node.type === 'ConditionalExpression') return node.test;
  if (node.type === 'SwitchStatement') return node.discriminant;
  return node.type === 'LogicalExpression' ? node.left : undefined;
}

/** Follows the values of sources through the user's scripts. It goes by names, and knows nothing of order. */
export class ValueFlow {
  private readonly bindings: Bindings;
  /** By the variable that they call, or by the name of their method. */
  private readonly calls = new Map<unknown, (Placed<CallExpression> & Use)[]>();

  constructor(scripts: readonly ParsedScript[], bindings: Bindings) {
    this.bindings = bindings;
    for (const script of scripts) {
      for (const use of script.uses) {
        const { node } = use;
        if (node.type !== 'CallExpression') continue;
        const key =
          bindings.resolve(node.callee) ?? (node.callee.type === 'MemberExpression' && keyOf(node.callee));
        if (!this.calls.has(key)) this.calls.set(key, []);
        if (key) this.calls.get(key)?.push({ ...use, script, node });
      }
    }
  }

  private callsOf({ script, node }: Placed, holder: AnyNode) {
    const named = node.type === 'FunctionDeclaration' ? node : holder;
    const declared = script.scopes.flatMap(({ variables }) =>
      variables.filter(({ defs }) => defs[0]?.type !== 'Parameter' && defs[0]?.node === named),
    );
    const target = holder.type === 'AssignmentExpression' ? holder.left : holder;
    const isMember = ('key' in target && 'computed' in target) || target.type === 'MemberExpression';
    return this.calls.get(declared[0] ?? (isMember ? keyOf(target) : this.bindings.resolve(target))) ?? [];
  }

  /** A literal's value, also through a constant. */
  private numbersIn(node: AnyNode): number[] {
    if (node.type === 'Literal') return typeof node.value === 'number' ? [node.value] : [];
    const binding = this.bindings.resolve(node);
    const [write, ...more] = binding ? this.bindings.writesOf(binding) : [];
    if (write?.writeExpr?.type === 'Literal' && more.length === 0) return this.numbersIn(write.writeExpr);
    return /(Binary|Unary|Logical)Expression/.test(node.type)
      ? childrenOf(node).flatMap((child) => this.numbersIn(child))
      : [];
  }

  /** Whether a function writes no variable but its own. One that does is a part of the game, and no helper. */
  private keepsToItself({ script, node }: Placed): boolean {
    return !script.uses.some(({ node: use }) => {
      if (!isWithin(use, node)) return false;
      let target: AnyNode | undefined =
        use.type === 'AssignmentExpression'
          ? use.left
          : use.type === 'UpdateExpression'
            ? use.argument
            : undefined;
      const isField = target?.type === 'MemberExpression';
      while (target?.type === 'MemberExpression') target = target.object;
      const declaration = target && bindingOf(target)?.defs[0];
      return (
        target &&
        (!declaration || !isWithin(declaration.name, node) || (isField && declaration.type === 'Parameter'))
      );
    });
  }

  follow(source: Placed): Flow {
    const flow: Flow = { calls: [], guarded: [], numbers: new Set() };
    const handedOn = new Set<AnyNode | undefined>();
    const seen = new Set<AnyNode>();
    const queue = [
      { ...source, via: undefined as AnyNode | undefined, isPlain: true, numbers: [] as number[] },
    ];
    for (const place of queue) {
      if (seen.size === MOST.places || seen.size === seen.add(place.node).size) continue;
      const { script, via } = place;
      const ancestors = ancestorsOf(place);
      let { node, isPlain, numbers } = place;
      for (let at = 0; at < ancestors.length; node = ancestors[at++] as AnyNode) {
        const parent = ancestors[at] as AnyNode;
        const operands =
          node.type === 'BinaryExpression' ? [node] : node.type === 'CallExpression' ? node.arguments : [];
        numbers = [...numbers, ...operands.flatMap((operand) => this.numbersIn(operand))];
        if (conditionOf(parent) === node) {
          for (const counter of script.counters)
            if (isWithin(counter, parent) && counter.end > node.end)
              flow.guarded.push({ script, block: counter.block, via });
          for (const number of numbers) if (flow.numbers.size < MOST.numbers) flow.numbers.add(number);
        }
        isPlain &&= !/^(Object|Array|New)Expression$/.test(parent.type);
        const target =
          parent.type === 'VariableDeclarator'
            ? parent.id
            : parent.type === 'AssignmentExpression' && parent.left;
        for (const { identifier, writeExpr } of (target && bindingOf(target)?.references) || [])
          if (!writeExpr) queue.push({ script, node: identifier, via, isPlain, numbers });
        if (parent.type === 'ReturnStatement')
          at = ancestors.findIndex((outer, index) => index > at && 'params' in outer);
        else if (/Statement$|Declaration$/.test(parent.type)) break;
        const [returning, holder] = [ancestors[at], ancestors[at + 1]];
        if (!returning || !holder) break;
        // A callback's result goes on in the call that it is given to.
        if (!('params' in returning) || holder.type === 'CallExpression') continue;
        const helper = { script, node: returning };
        const calls = isPlain && this.keepsToItself(helper) ? this.callsOf(helper, holder) : [];
        if (calls.length > 0) handedOn.add(via);
        for (const call of calls) {
          if (!flow.calls.includes(call)) flow.calls.push(call);
          queue.push({ ...call, via: call.node, isPlain, numbers });
        }
        break;
      }
    }
    return { ...flow, calls: flow.calls.filter(({ node }) => !handedOn.has(node)) };
  }
}
