import type { AnyNode, CallExpression } from 'acorn';
import { getOrInsert } from '../contract/get-or-insert.ts';
import type { Bindings } from './bindings.ts';
import { functionAround, parentOf, type Use } from './outline.ts';
import { bindingOf, type ParsedScript } from './script.ts';
import { assignedBy, keyOf, type TextRange } from './syntax.ts';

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

/** An expression that has the value, and what has happened on the way there. */
interface Carrier extends Placed {
  /** The last call of a helper. */
  readonly via: AnyNode | undefined;
  /** That call, or else the source's own. */
  readonly origin: Placed;
  /** It is not inside an object or an array. */
  readonly isPlain: boolean;
  readonly numbers: readonly number[];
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

  /** The calls whose value a helper returns in its turn, for the source that is being followed. */
  private readonly handedOn = new Set<AnyNode | undefined>();

  /** No call among `sources` is a helper's, although `Math.random()` has the name of one such as `Game.random`. */
  constructor(scripts: readonly ParsedScript[], bindings: Bindings, sources: ReadonlySet<AnyNode>) {
    this.bindings = bindings;
    for (const script of scripts) {
      for (const use of script.uses) {
        const { node } = use;
        if (node.type !== 'CallExpression' || sources.has(node)) continue;
        const key =
          bindings.resolve(node.callee) ?? (node.callee.type === 'MemberExpression' && keyOf(node.callee));
        if (key) getOrInsert(this.calls, key, () => []).push({ ...use, script, node });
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
    if (node.type === 'UnaryExpression') return this.numbersIn(node.argument);
    const hasSides = node.type === 'BinaryExpression' || node.type === 'LogicalExpression';
    return hasSides ? [...this.numbersIn(node.left), ...this.numbersIn(node.right)] : [];
  }

  /** Whether a function writes no variable but its own. One that does is a part of the game, and no helper. */
  private keepsToItself({ script, node }: Placed): boolean {
    return !script.uses.some(({ node: use }) => {
      if (!isWithin(use, node)) return false;
      let target = assignedBy(use);
      const isField = target?.type === 'MemberExpression';
      while (target?.type === 'MemberExpression') target = target.object;
      const declaration = target && bindingOf(target)?.defs[0];
      return (
        target &&
        (!declaration || !isWithin(declaration.name, node) || (isField && declaration.type === 'Parameter'))
      );
    });
  }

  /** Follows the value outwards to the end of its statement. Notes what it decides, and gives where it goes on. */
  private passOn(from: Carrier, flow: Flow): Carrier[] {
    const { script, node, via } = from;
    const parent = parentOf(node);
    if (!parent) return [];
    const operands =
      node.type === 'BinaryExpression' ? [node] : node.type === 'CallExpression' ? node.arguments : [];
    const numbers = [...from.numbers, ...operands.flatMap((operand) => this.numbersIn(operand))];
    const here = {
      ...from,
      numbers,
      isPlain: from.isPlain && !/^(Object|Array|New)Expression$/.test(parent.type),
    };
    if (conditionOf(parent) === node) {
      for (const counter of script.counters)
        if (isWithin(counter, parent) && counter.end > node.end)
          flow.guarded.push({ script, block: counter.block, via });
      for (const number of numbers) if (flow.numbers.size < MOST.numbers) flow.numbers.add(number);
    }
    if (parent.type === 'ReturnStatement' || 'params' in parent) return this.returnFrom(here, flow);
    if (/Statement$|Declaration$/.test(parent.type)) return [];
    const target =
      parent.type === 'VariableDeclarator'
        ? parent.id
        : parent.type === 'AssignmentExpression' && parent.left;
    const reads = ((target && bindingOf(target)?.references) || []).filter(({ writeExpr }) => !writeExpr);
    return [
      ...reads.map(({ identifier }) => ({ ...here, node: identifier })),
      ...this.passOn({ ...here, node: parent }, flow),
    ];
  }

  private returnFrom(result: Carrier, flow: Flow): Carrier[] {
    const node = functionAround(parentOf(result.node));
    const holder = node && parentOf(node);
    if (!holder) return [];
    const helper = { ...result, node };
    // A callback's result goes on in the call that it is given to.
    if (holder.type === 'CallExpression') return this.passOn(helper, flow);
    const calls = result.isPlain && this.keepsToItself(helper) ? this.callsOf(helper, holder) : [];
    // A closure that only reads the value from a variable around it is not on the way to the source.
    if (result.origin.script !== result.script || !isWithin(result.origin.node, node))
      return calls.map(({ script, node }) => ({ ...result, script, node }));
    if (calls.length > 0) this.handedOn.add(result.via);
    flow.calls.push(...calls.filter((call) => !flow.calls.includes(call)));
    return calls.map(({ script, node }) => ({
      ...result,
      script,
      node,
      via: node,
      origin: { script, node },
    }));
  }

  follow(source: Placed): Flow {
    const flow: Flow = { calls: [], guarded: [], numbers: new Set() };
    const seen = new Set<AnyNode>();
    const queue: Carrier[] = [{ ...source, via: undefined, origin: source, isPlain: true, numbers: [] }];
    this.handedOn.clear();
    for (const next of queue)
      if (seen.size < MOST.places && seen.size < seen.add(next.node).size)
        queue.push(...this.passOn(next, flow));
    return { ...flow, calls: flow.calls.filter(({ node }) => !this.handedOn.has(node)) };
  }
}
