/** Tells the code that a compiler or a bundler adds from the user's, to whose lines the source map also leads it. */

import type { AnyNode } from 'acorn';
import { calleeOf } from './syntax.ts';

const HELPER_CALL = /^(await )?(__(name|export|reExport)\(|(init|require)_[\w$]+\(\);)/;
const HELPER_VARIABLE =
  /^var ([\w$]+_exports\d* = \{\};|import_[\w$]+ = (require_|(__)?require\()|[\w$]+ = __(esm|commonJS|toESM)\()/;
const LOWERED_USING = /^catch \(_\d*\) \{\s*var _error\d* = /;
const LONGEST_HEAD = 400;

const head = (code: string, { start, end }: AnyNode) =>
  code.slice(start, Math.min(end, start + LONGEST_HEAD));

export function isGeneratedStatement(code: string, node: AnyNode): boolean {
  if (node.type === 'ExpressionStatement') return HELPER_CALL.test(head(code, node));
  return node.type === 'VariableDeclaration' && HELPER_VARIABLE.test(head(code, node));
}

/** Whether it has branches or functions, none of which the user wrote. A counter would make asm.js invalid. */
export function isWhollyGenerated(code: string, node: AnyNode): boolean {
  if (node.type === 'CatchClause') return LOWERED_USING.test(head(code, node));
  if (!('params' in node)) return calleeOf(node) === '__export';
  const first = node.body.type === 'BlockStatement' ? node.body.body[0] : undefined;
  return first?.type === 'ExpressionStatement' && first.directive === 'use asm';
}

/** In a page's bundle: the statements of a CommonJS module or of one that is imported later on, if `node` is its wrapper. */
export function wrappedModule(node: AnyNode): AnyNode[] | undefined {
  if (node.type !== 'CallExpression' || !/^__(esm|commonJS)$/.test(calleeOf(node) ?? '')) return undefined;
  const [modules] = node.arguments;
  const method = modules?.type === 'ObjectExpression' ? modules.properties[0] : undefined;
  const wrapper = method?.type === 'Property' ? method.value : undefined;
  return wrapper?.type === 'FunctionExpression' ? wrapper.body.body : undefined;
}
