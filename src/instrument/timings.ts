import type { AnyNode, AssignmentExpression, MethodDefinition } from 'acorn';
import { getOrInsert } from '../contract/get-or-insert.ts';
import { functionAround, parentOf } from './outline.ts';
import { type Binding, bindingOf, type ParsedScript } from './script.ts';
import { keyOf } from './syntax.ts';

/** A variable, or the fields of this name. */
export type Holder = Binding | string;

/** A function or a parameter that gives a time. A clock is often handed in, so its name is all there is to go by. */
const TIME = /^(now|clock|hrtime|bigint|uptime|getTime|Date|ms)$|Ms$|^(elapsed|duration)/;
const STORES = /^(push|unshift|set|add)$/;

const nameOf = (node: AnyNode) =>
  node.type === 'MemberExpression' ? keyOf(node) : 'name' in node && node.name;

function holderOf(node: AnyNode): Holder | undefined {
  return node.type === 'MemberExpression' ? (keyOf(node) ?? holderOf(node.object)) : bindingOf(node);
}

/** The parts of an expression whose values make up its own. What a time only decides or seeds is the game's. */
function partsOf(node: AnyNode): readonly (AnyNode | null)[] {
  switch (node.type) {
    case 'BinaryExpression':
      return '+-*/|'.includes(node.operator) ? [node.left, node.right] : [];
    case 'LogicalExpression':
    case 'AssignmentExpression':
      return [node.left, node.right];
    case 'ConditionalExpression':
      return [node.consequent, node.alternate];
    case 'CallExpression':
    case 'NewExpression':
      return [node.callee, ...node.arguments];
    case 'MemberExpression':
      return [node.object];
    case 'ArrayExpression':
      return node.elements;
    case 'TemplateLiteral':
      return node.expressions;
    case 'ArrowFunctionExpression':
      return [node.body];
    default:
      return 'argument' in node
        ? [node.argument ?? null]
        : node.type === 'ChainExpression'
          ? [node.expression]
          : [];
  }
}

/** Each value that the script puts somewhere. */
function flowsIn({ scopes, uses, functions }: ParsedScript): [Holder | undefined, AnyNode][] {
  const flows: [Holder | undefined, AnyNode][] = [];
  for (const { resolved, writeExpr } of scopes.flatMap(({ references }) => references))
    if (resolved && writeExpr) flows.push([resolved, writeExpr]);
  const parameters = new Map<unknown, Binding[]>();
  const byNode = new Map(scopes.map((scope) => [scope.block, scope]));
  for (const { name, node } of functions)
    parameters.set(
      name,
      byNode.get(node)?.variables.filter(({ defs }) => defs[0]?.type === 'Parameter') ?? [],
    );
  for (const { node } of uses) {
    if (node.type === 'AssignmentExpression') flows.push([holderOf(node.left), node.right]);
    else if ('key' in node && 'computed' in node && node.value) flows.push([keyOf(node), node.value]);
    else if (node.type === 'CallExpression') {
      const { callee } = node;
      const name = nameOf(callee) || '';
      const store =
        callee.type === 'MemberExpression' && STORES.test(name) ? holderOf(callee.object) : undefined;
      for (const [at, given] of node.arguments.entries())
        flows.push([store ?? parameters.get(name)?.[at], given]);
    }
  }
  return flows;
}

type Flows = ReturnType<typeof flowsIn>;

const has = (node: AnyNode | null, test: (part: AnyNode) => boolean, parts = partsOf): boolean =>
  node !== null && (test(node) || parts(node).some((part) => has(part, test, parts)));

/**
 * Whether it takes away a reading of an earlier step: one that its own function renews afterwards, or one that was taken
 * when `target` was declared. A profiler's reading is set just before the work.
 */
function spansSteps(node: AnyNode, target: Holder, flows: Flows, timings: Set<Holder>): boolean {
  const since = node.type === 'BinaryExpression' && node.operator === '-' && holderOf(node.right);
  if (!since || !timings.has(since)) return false;
  const [own, home] = [
    functionAround(node),
    typeof since === 'string' ? undefined : since.scope.variableScope,
  ];
  const isInitial = (value: AnyNode) =>
    /^(VariableDeclarator|Property)/.test(parentOf(value)?.type ?? '') ||
    (parentOf(functionAround(value) ?? value) as MethodDefinition).kind === 'constructor';
  const values = flows.flatMap(([holder, value]) => (holder === since ? value : []));
  const renewals = values.filter((value) => !isInitial(value));
  if (home?.block === own || values.length === 0) return false;
  if (renewals.length === 0) return typeof target !== 'string' && target.scope.variableScope === home;
  return renewals.every((value) => functionAround(value) === own && value.start > node.start);
}

/** Takes out those that measure play and not work: sums of readings, and the time from step to step. A frame rate stays. */
function dropPlayTimes(timings: Set<Holder>, flows: Flows): void {
  const withoutDivisor = (node: AnyNode) =>
    partsOf(node).slice(0, 'operator' in node && node.operator === '/' ? 1 : undefined);
  const isSummed = (value: AnyNode) =>
    (parentOf(value) as AssignmentExpression).operator === '+=' &&
    has(value, (part) => 'callee' in part && /^(now|getTime)$/.test(nameOf(part.callee) || '')) &&
    !has(value, (part) => 'operator' in part && part.operator === '-');
  const dropped = new Set<Holder | undefined>();
  for (let count = -1; count < dropped.size; ) {
    count = dropped.size;
    for (const [holder, value] of flows) {
      if (!holder || !timings.has(holder)) continue;
      const isOfPlay = (part: AnyNode) =>
        dropped.has(holderOf(part)) || spansSteps(part, holder, flows, timings);
      if ((isSummed(value) || has(value, isOfPlay, withoutDivisor)) && timings.delete(holder))
        dropped.add(holder);
    }
  }
}

function inferTimings(script: ParsedScript): Set<Holder> {
  const timings = new Set<Holder>();
  const isProduct = (node: AnyNode) => node.type === 'BinaryExpression' && node.operator === '*';

  function isTime(node: AnyNode | null, isMean: boolean): boolean {
    if (!node) return false;
    const [holder, parts] = [holderOf(node), partsOf(node)];
    const isNamed = 'callee' in node || bindingOf(node)?.defs[0]?.type === 'Parameter';
    if (isNamed && TIME.test(nameOf('callee' in node ? node.callee : node) || '')) return true;
    if (holder && timings.has(holder)) return true;
    // `speed * dt` is a distance.
    if (isProduct(node) && !isMean && parts.every((part) => part?.type !== 'Literal')) return false;
    return parts.some((part) => isTime(part, isMean));
  }

  const flows = /\b(now|clock|hrtime|uptime|getTime|Date|ms)\b|Ms\b|\b(elapsed|duration)/.test(script.code)
    ? flowsIn(script)
    : [];
  for (let count = -1; count < timings.size; ) {
    count = timings.size;
    for (const [holder, value] of flows) {
      if (!holder || timings.has(holder) || !isTime(value, true)) continue;
      // A running mean multiplies its own last value.
      const isMean = has(
        value,
        (part) => isProduct(part) && has(part, (factor) => holderOf(factor) === holder),
      );
      if (isTime(value, isMean)) timings.add(holder);
    }
  }
  dropPlayTimes(timings, flows);
  return timings;
}

const known = new WeakMap<ParsedScript, ReadonlySet<Holder>>();

/** Where a script keeps readings of a clock, and what a profiler makes of those: differences, sums and means. */
export const findTimings = (script: ParsedScript) => getOrInsert(known, script, () => inferTimings(script));
