import { pathToFileURL } from 'node:url';
import { TraceMap } from '@jridgewell/trace-mapping';
import { type FindOrigin, originsIn } from '../../instrument/origins.ts';
import type { ParsedScript } from '../../instrument/script.ts';
import { usersFileAt } from './users-code.ts';

/**
 * esbuild makes a `var` of each `let`, `const` and class at a module's top level, which is `undefined` if it is read too
 * early. This makes the user's own a `let` again, so that they throw as in Node and in browsers.
 */
export function keepDeadZones(
  code: string,
  map: string,
  file: string,
  scripts: readonly ParsedScript[],
): string {
  // Instrumenting moves columns, so a declaration is known by its line. One with a `var` on it is left alone.
  const lineOf = (at: ReturnType<FindOrigin>) => at && `${at.file}:${at.line}`;
  const isLexical = new Map<string | undefined, boolean>([[undefined, false]]);
  for (const { top, findOrigin } of scripts)
    for (const { type, node, parent } of top.variables.flatMap(({ defs }) => defs)) {
      if (type !== 'Variable' && type !== 'ClassName') continue;
      const line = lineOf(findOrigin(node.start));
      isLexical.set(
        line,
        isLexical.get(line) !== false && !(parent && 'kind' in parent && parent.kind === 'var'),
      );
    }
  const findOrigin = originsIn(code, new TraceMap(map, pathToFileURL(file).href), usersFileAt);
  return code.replace(/^var (?!__)/gm, (keyword, at) =>
    isLexical.get(lineOf(findOrigin(at + keyword.length))) ? 'let ' : keyword,
  );
}
