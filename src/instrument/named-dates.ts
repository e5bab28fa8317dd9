import type { AnyNode } from 'acorn';
import type { Bindings } from './bindings.ts';
import type { ParsedScript } from './script.ts';

/** A number in this range is taken for a date in milliseconds: from 2001 to 2096. */
const TIMESTAMPS = { least: 1e12, most: 4e12 };

function dateOf(node: AnyNode | null | undefined): number {
  const value = node?.type === 'Literal' ? node.value : undefined;
  if (typeof value === 'string') return /^\d{4}-\d\d(-\d\d|$)/.test(value) ? Date.parse(value) : Number.NaN;
  return typeof value === 'number' && value > TIMESTAMPS.least && value < TIMESTAMPS.most
    ? value
    : Number.NaN;
}

/** The dates that a script makes, keeps in a variable or a field, or compares with, in milliseconds. */
export function findNamedDates({ uses, scopes }: ParsedScript, bindings: Bindings): number[] {
  const kept = scopes.flatMap(({ references }) => references.map(({ writeExpr }) => dateOf(writeExpr)));
  const used = uses.flatMap(({ node }) => {
    if (node.type === 'BinaryExpression') return [dateOf(node.left), dateOf(node.right)];
    if (node.type === 'Property') return dateOf(node.value);
    if (!('callee' in node)) return [];
    const parts = node.arguments.map((part) => (part.type === 'Literal' ? Number(part.value) : Number.NaN));
    const isMade = parts.length > 1 && /^Date(\.UTC)?$/.test(bindings.globalPath(node.callee) ?? '');
    return isMade ? Date.UTC(...(parts as [number, number])) : dateOf(node.arguments[0]);
  });
  return [...kept, ...used].filter((ms) => ms > 0);
}
