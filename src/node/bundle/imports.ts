import { isBuiltin } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from 'esbuild';
import { getOrInsert } from '../../contract/get-or-insert.ts';
import {
  BY_ESBUILD,
  formatOf,
  hasDevelopmentCondition,
  isDependency,
  isInstalledScript,
  resolveByEsbuild,
} from './packages.ts';
import type { Stubs } from './stubs.ts';
import { locate, type ViteProgram } from './vite/program.ts';

export interface ImportRules {
  readonly vite: ViteProgram | undefined;
  readonly forBrowser: boolean;
  /** Whether installed packages go into the bundle. Otherwise Node loads them from where they are. */
  readonly bundlesPackages: boolean;
  /** Who evaluates fast-check, if not the bundle: Node, or the code that sets this variable. */
  readonly fastCheck: 'node' | { readonly variable: string } | undefined;
}

const isBare = (specifier: string) => /^[^./]/.test(specifier);
const packageFolder = (file: string) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0];

/** Decides for each import of a game which file it means, and whether that is bundled or left to Node. */
export function gameImports(rules: ImportRules, stubs: Stubs, onViteFeature: () => void): Plugin {
  const { vite, forBrowser, bundlesPackages, fastCheck } = rules;
  const formats = new Map<string, ReturnType<typeof formatOf>>();

  function builtin(path: string, { kind }: OnResolveArgs): OnResolveResult {
    // Libraries reach for Node's modules only where they find Node, so these are left in a browser too.
    return kind === 'import-statement'
      ? stubs.resolveTo({ kind: 'commonjs', path, bundled: false })
      : { path, external: true };
  }

  /** Gives nothing for a file that is simply bundled. */
  function installed(file: string, { path, kind, importer }: OnResolveArgs): OnResolveResult | undefined {
    const format = getOrInsert(formats, file, () => formatOf(file));
    const leftToNode = file.endsWith('.node') || (path === 'fast-check' && fastCheck === 'node');
    const bundled = format === 'for-bundlers' || (bundlesPackages && !leftToNode);
    if (kind === 'require-call' || kind === 'require-resolve')
      return bundled ? undefined : { path: file, external: true };
    if (format === 'commonjs') {
      // Between themselves, packages keep Node's rules for default imports.
      const isBetweenPackages = bundled && isDependency(importer);
      return isBetweenPackages ? undefined : stubs.resolveTo({ kind: format, path: file, bundled });
    }
    if (bundled) return undefined;
    return kind === 'dynamic-import'
      ? { path: pathToFileURL(file).href, external: true }
      : stubs.resolveTo({ kind: 'module', path: file });
  }

  async function resolvedByVite(id: string, build: PluginBuild, args: OnResolveArgs) {
    const own = isBare(args.path) ? await resolveByEsbuild(build, args) : undefined;
    // Vite resolves for Node, so a browser still needs its own build of the package that Vite chose.
    const agrees = own && (forBrowser ? packageFolder(own) === packageFolder(id) : own === id);
    // esbuild knows a package's type only for a file that it has found itself.
    return agrees ? installed(own, args) : (installed(id, args) ?? { path: id });
  }

  async function resolve(build: PluginBuild, args: OnResolveArgs): Promise<OnResolveResult | undefined> {
    const { path } = args;
    if (args.pluginData === BY_ESBUILD) return undefined;
    if (path === 'fast-check' && typeof fastCheck === 'object' && args.kind === 'import-statement')
      return stubs.resolveTo({ kind: 'variable', path: fastCheck.variable });
    const id = vite?.imports[args.importer]?.[path];
    if (isBuiltin(id ?? path)) return builtin(id ?? path, args);
    if (vite && id)
      return id in vite.code || !isInstalledScript(id) ? locate(id) : resolvedByVite(id, build, args);
    const file = isBare(path) || path.endsWith('.node') ? await resolveByEsbuild(build, args) : undefined;
    if (file && !isDependency(file) && hasDevelopmentCondition(file)) onViteFeature();
    return file && isInstalledScript(file) ? installed(file, args) : undefined;
  }

  return {
    name: 'game-imports',
    setup(build) {
      stubs.install(build);
      build.onResolve({ filter: vite ? /./ : /^[^./]|\.node$/ }, (args) => resolve(build, args));
    },
  };
}
