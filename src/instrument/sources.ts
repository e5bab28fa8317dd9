import type { AnyNode, CallExpression, NewExpression } from 'acorn';
import type { SourceKind } from '../protocol/source-kinds.ts';
import type { CodeSource } from '../verify/reach/code-map.ts';
import type { Bindings } from './bindings.ts';
import { atOrigin } from './origins.ts';
import type { ParsedScript } from './script.ts';
import { keyOf } from './syntax.ts';
import type { Flow } from './value-flow.ts';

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

/** In a chain of calls, the method has a line of its own. */
const namedPart = (node: AnyNode) =>
  'callee' in node && node.callee.type === 'MemberExpression' ? node.callee.property : node;

/** The script's calls of randomness, clocks, timers, the locale and weak references. */
export function findSources({ uses, findOrigin }: ParsedScript, bindings: Bindings) {
  return uses.flatMap(({ node, holder, block }): { source: CodeSource; node: AnyNode }[] => {
    const isCall = 'callee' in node;
    const found = isCall
      ? called(node, bindings.globalPath(node.callee))
      : node.type === 'MemberExpression' &&
        isHandedOn(node, holder) &&
        knownFunction(bindings.globalPath(node));
    if (!found || block === undefined) return [];

    const handedOn = !isCall && ({ isHandedOn: true } as const);
    return atOrigin(findOrigin, namedPart(node), { ...found, block, ...handedOn }).map((source) => ({
      source,
      node,
    }));
  });
}

/** The draws for which a value that is scaled by one of these numbers comes to another, or is just below it. */
function drawsFor(numbers: readonly number[]): number[] {
  const draws = numbers.flatMap((aim) => [
    aim,
    aim * (1 - 1e-3),
    ...numbers.flatMap((scale) => [(aim + 0.5) / scale, (aim - 0.25) / scale]),
  ]);
  return [...new Set(draws)].filter((draw) => draw > 0 && draw < 0.999);
}

/** A source with what its value decides. If it is in a helper, there is one for each call of that. */
export function describeFlow(
  source: CodeSource,
  { calls, guarded, numbers }: Flow,
  idOf: (at: { script: ParsedScript; block: number }) => number,
): CodeSource[] {
  const deciding = (call?: AnyNode) => {
    const guards = guarded.filter(({ via }) => !call || !via || via === call).map(idOf);
    return (
      guards.length > 0 && { guards, draws: source.kind === 'ambient-random' ? drawsFor([...numbers]) : [] }
    );
  };
  const through = calls.flatMap(({ script, node, block }) => {
    const { file, line } = script.findOrigin(namedPart(node).start) ?? {};
    if (block === undefined || file === undefined || line === undefined) return [];
    return { ...source, ...deciding(node), block: idOf({ script, block }), via: { file, line } };
  });
  return through.length > 0 ? through : [{ ...source, ...deciding() }];
}
