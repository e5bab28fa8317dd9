import type { Edits } from './edits.ts';
import { isConstant } from './module-variables.ts';
import type { LexicalScope, ParsedScript } from './script.ts';

/** From an object to a function, which gives an `eval` with that object's fields as its variables. */
const EVALUATE = `globalThis.Function("with(arguments[0])return function(){'use strict';return(helioCode)=>eval(helioCode)}")`;

/**
 * A bundler and a minifier rename variables that a direct `eval` may name, or else rename nothing around it. So each
 * such call in strict code is handed its variables under their own names. `provided` has expressions for some more.
 */
export function keepEvalNames(
  { free, uses }: ParsedScript,
  edits: Edits,
  provided: Record<string, string> = {},
): void {
  for (const { identifier, from } of free) {
    if (
      identifier.name !== 'eval' ||
      !uses.some(({ node }) => 'callee' in node && node.callee === identifier)
    )
      continue;
    const accessors = new Map<string, string>();
    let given: string | undefined;
    for (let scope: LexicalScope | null = from; scope; scope = scope.upper) {
      if (scope.type === 'function' && scope.block.type !== 'ArrowFunctionExpression') given ??= 'arguments';
      else if (scope.type === 'class') given ??= '[]';
      for (const binding of scope.variables) {
        const { name, defs } = binding;
        const setter = isConstant(binding) ? '' : `,set ${name}(helioValue){${name}=helioValue}`;
        if (defs.length > 0 && !accessors.has(name))
          accessors.set(name, `get ${name}(){return ${name}}${setter}`);
      }
    }
    for (const [name, value] of Object.entries(provided))
      if (!accessors.has(name)) accessors.set(name, `${name}:${value}`);
    edits.replace(
      identifier,
      `${EVALUATE}({__proto__:null,${[...accessors.values()].join()}}).apply(this,${given ?? '[]'})`,
    );
  }
}
