import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { AnyNode } from 'acorn';
import { keepEvalNames } from './direct-eval.ts';
import type { Edits } from './edits.ts';
import { isCommonJs } from './module-variables.ts';
import { bindingOf, type ParsedScript } from './script.ts';
import { calleeOf } from './syntax.ts';

/** What a bundle has for its modules. */
export const BUNDLE_NAMES = {
  /** The specifier of a module whose default export is the importer's `import.meta`. */
  meta: 'helio-meta:',
  /** In Node: `createRequire`, and a function from a module's URL to its `import`. */
  require: '__helioRequire',
  import: '__helioImportIn',
  /** On another engine, an object with nothing but the game's `env`. */
  process: '__helioProcess',
} as const;

/** A module without any of these words is the same in a bundle. */
export const MAY_NEED_OWN_NAMES = /import\.meta|__dirname|__filename|typeof process|\brequire\.|\beval\(/;

export interface Host {
  readonly inNode: boolean;
  /** The module will run in sloppy mode, and by itself. */
  readonly isSloppy: boolean;
  /** It is the user's, and not a package's. */
  readonly isOwn: boolean;
}

const META = '__helioMeta';

/** Whether a bundler can tell from this argument which files an import may mean. */
function isBundled(specifier: AnyNode | undefined): boolean {
  if (specifier?.type === 'BinaryExpression') return isBundled(specifier.left);
  if (specifier?.type !== 'TemplateLiteral') return specifier?.type === 'Literal';
  return specifier.expressions.length === 0 || specifier.quasis[0]?.value.raw.startsWith('.') === true;
}

/** A module that asks whether there is a `process` only to read its `env` must get the same answer everywhere. */
const onlyReadsEnv = (code: string) =>
  code.includes('typeof process') &&
  /\bprocess\??\.env\b/.test(code) &&
  !/\bprocess(\??\.(?!env\b)\w|\[)/.test(code);

/**
 * Keeps `import.meta`, `__dirname`, `require` and the like meaning the module's own, so that games find their levels.
 * Gives the statements that have to come first.
 */
export function keepOwnNames(script: ParsedScript, edits: Edits, { inNode, isSloppy }: Host): string {
  const [file, folder] = [script.file, dirname(script.file)].map((path) => JSON.stringify(path)) as [
    string,
    string,
  ];
  const ownRequire = `${BUNDLE_NAMES.require}(${file})`;
  const isRequire = (node: AnyNode) =>
    node.type === 'Identifier' && node.name === 'require' && !bindingOf(node);
  let statements = '';
  for (const { node } of script.uses) {
    if (node.type === 'MetaProperty' && node.meta.name === 'import') {
      statements = `import ${META} from "${BUNDLE_NAMES.meta}";`;
      edits.replace(node, META + '\n'.repeat(script.code.slice(node.start, node.end).split('\n').length - 1));
    } else if (!inNode) continue;
    else if (node.type === 'ImportExpression' && !isBundled(node.source))
      edits.replace(
        { start: node.start, end: node.start + 'import'.length },
        `${BUNDLE_NAMES.import}(${JSON.stringify(pathToFileURL(script.file))})`,
      );
    else if (node.type === 'MemberExpression' && isRequire(node.object))
      edits.replace(node.object, ownRequire);
    else if (
      calleeOf(node) === 'require' &&
      'callee' in node &&
      isRequire(node.callee) &&
      !isBundled(node.arguments[0])
    )
      edits.replace(node.callee, ownRequire);
  }

  const variables = {
    __dirname: folder,
    __filename: file,
    ...(!inNode && onlyReadsEnv(script.code) && { process: BUNDLE_NAMES.process }),
  };
  const hasExports = isCommonJs(script);
  const names = new Set(script.free.map(({ identifier }) => identifier.name));
  const isDeclared = (name: string) => script.top.variables.some((binding) => binding.name === name);
  for (const [name, value] of Object.entries(variables))
    if (names.has(name) || (isSloppy && !isDeclared(name))) statements += `var ${name}=${value};`;
  // Without a parent, it would take itself for the main program.
  if (hasExports && /\bmodule\.(parent|filename|id|path)\b/.test(script.code))
    statements += `module.parent={};module.id=module.filename=${file};module.path=${folder};`;
  const provided = {
    ...variables,
    ...(inNode && { require: ownRequire }),
    ...(hasExports && { module: 'module', exports: 'exports' }),
  };
  if (!isSloppy) keepEvalNames(script, edits, provided);
  return statements;
}
