import type { HiddenWrite } from '../verify/reach/code-map.ts';
import { atOrigin } from './origins.ts';
import type { ParsedScript } from './script.ts';
import { assignedBy } from './syntax.ts';

/** Where the script writes a private field, or a variable of an outer function. */
export function findHiddenWrites({ uses, scopes, findOrigin }: ParsedScript): HiddenWrite[] {
  const outer = new Set<unknown>();
  for (const { references, variableScope } of scopes)
    for (const { identifier, resolved, writeExpr } of references)
      if (writeExpr !== undefined && resolved?.scope.variableScope !== variableScope) outer.add(identifier);
  return uses.flatMap(({ node, block }) => {
    const target = assignedBy(node);
    if (!target || block === undefined) return [];
    if (target.type === 'MemberExpression' && target.property.type === 'PrivateIdentifier')
      return atOrigin(findOrigin, target, { block, name: `#${target.property.name}` });
    if (target.type !== 'Identifier' || !outer.has(target)) return [];
    return atOrigin(findOrigin, target, { block, name: findOrigin(target.start)?.name ?? target.name });
  });
}
