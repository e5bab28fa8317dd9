/**
 * An `import` statement that stayed in a bundle would run before all of its code. So whatever is not bundled is
 * imported through a stub, which esbuild calls where the statement stood, and whose exports it reads at each use.
 */

import { pathToFileURL } from 'node:url';
import type { OnResolveResult, PluginBuild } from 'esbuild';

const NAMESPACE = 'helio-stub';

/** What a stub stands for. */
export type StubTarget =
  /** A file, or one of Node's modules. */
  | { readonly kind: 'commonjs'; readonly path: string; readonly bundled: boolean }
  | { readonly kind: 'module'; readonly path: string }
  | { readonly kind: 'variable'; readonly path: string };

/**
 * The namespace of a CommonJS module is as in vitest: all that it exports, now or later, and as the default
 * its `default` if it was compiled from an ES module, or else the whole of it.
 */
export const STUB_RUNTIME = `
const __helioImported = new Map();
async function __helioImport(file, url) {
  if (!__helioImported.has(file)) __helioImported.set(file, await import(url));
}
function __helioModule(file) {
  return __helioImported.get(file) ?? require(file);
}
function __helioInterop(exported) {
  if (Object(exported) !== exported) return { default: exported };
  const value = exported.__esModule && 'default' in exported ? exported.default : exported;
  const namespace = Object.create(exported, { default: { value, enumerable: true } });
  for (const owner of [exported, value]) {
    for (const key of Object(owner) === owner ? Object.keys(owner) : []) {
      if (Object.hasOwn(namespace, key)) continue;
      Object.defineProperty(namespace, key, { get: () => owner[key], set: (to) => { owner[key] = to; }, enumerable: true });
    }
  }
  return namespace;
}`;

function namespaceOf({ kind, path }: StubTarget): string {
  if (kind === 'variable') return path;
  const text = JSON.stringify(path);
  return kind === 'module' ? `__helioModule(${text})` : `__helioInterop(require(${text}))`;
}

/** The stubs of one bundle. */
export class Stubs {
  private readonly targets: StubTarget[] = [];

  private targetOf(name: string): StubTarget {
    return this.targets[Number.parseInt(name.replace(/^\D+/, ''), 10)] as StubTarget;
  }

  resolveTo(target: StubTarget): OnResolveResult {
    const known = this.targets.findIndex(({ path }) => path === target.path);
    return { path: `helio_stub_${known < 0 ? this.targets.push(target) - 1 : known}`, namespace: NAMESPACE };
  }

  install(build: PluginBuild): void {
    build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
      contents: `exports.__helioNamespace = ${namespaceOf(this.targetOf(path))};`,
    }));
    build.onResolve({ filter: /./, namespace: NAMESPACE }, ({ path, importer }) => {
      const target = this.targetOf(importer);
      return { path, external: !(target.kind === 'commonjs' && target.bundled) };
    });
  }

  /**
   * Makes esbuild's code take a stub's namespace as it is, and await an ES module where it is first needed.
   * It can await only at the top level, so a module that is itself imported later on gets it by `require`.
   */
  link(code: string): string {
    const awaited = this.targets.flatMap(({ kind, path }, index) => {
      const [file, url] = [path, pathToFileURL(path)].map((text) => JSON.stringify(text));
      return kind === 'module'
        ? { call: `require_helio_stub_${index}()`, wait: `await __helioImport(${file}, ${url}); ` }
        : [];
    });
    const awaiting = (line: string) =>
      (line[0] !== ' ' && awaited.find(({ call }) => line.includes(call))?.wait) || '';
    const lines = code.split('\n').map((line) => awaiting(line) + line);
    return withHelper(
      lines.join('\n'),
      '__toESM',
      '(module, isNode) => module?.__helioNamespace ?? __toESM_(module, isNode)',
    );
  }
}

/**
 * Puts another function in the place of one of esbuild's helpers, which it finds under that name with `_` after it.
 * The helpers come before the comment that names the first module.
 */
export function withHelper(code: string, name: string, replacement: string): string {
  const declaration = `var ${name} = `;
  const at = code.indexOf(declaration);
  if (at < 0 || code.lastIndexOf('\n// ', at) >= 0) return code;
  return `${code.slice(0, at)}${declaration}${replacement}, ${name}_ = ${code.slice(at + declaration.length)}`;
}
