import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { OnResolveArgs, Plugin, PluginBuild } from 'esbuild';

/** Our own module that `path` names from `src/`: the `.ts` file in the source tree, and the `.js` once built. */
export function ownFile(path: string): string {
  const file = fileURLToPath(new URL(`../../${path}`, import.meta.url));
  return existsSync(file) ? file : file.replace(/\.ts$/, '.js');
}

export function isDependency(file: string): boolean {
  return /(^|[\\/])node_modules[\\/]/.test(file);
}

/** Not a package that is linked in from a workspace, nor anything that needs transpiling. */
export function isInstalledScript(file: string): boolean {
  return isDependency(file) && /\.([cm]?js|node)$/.test(file);
}

/** The folder and all that hold it, innermost first. */
export function foldersUp(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

type Manifest = Partial<Record<'name' | 'version' | 'type' | 'exports' | 'imports', unknown>> &
  Partial<Record<'dependencies' | 'devDependencies', Record<string, unknown>>>;

/** The fields of a folder's package.json, if it has one. Whoever needs a damaged one will say so. */
export function manifestIn(folder: string): Manifest | undefined {
  const file = join(folder, 'package.json');
  if (!existsSync(file)) return undefined;
  try {
    return JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, '')) ?? {};
  } catch {
    return {};
  }
}

function manifestOf(file: string): ReturnType<typeof manifestIn> {
  const folder = foldersUp(dirname(file)).find((parent) => existsSync(join(parent, 'package.json')));
  return folder === undefined ? undefined : manifestIn(folder);
}

/** Vite follows this condition even with no configuration, and a workspace's packages lead it to their source. */
export function hasDevelopmentCondition(file: string): boolean {
  const { exports, imports } = manifestOf(file) ?? {};
  return JSON.stringify([exports, imports]).includes('"development":');
}

export const isDeclaredModule = (file: string) =>
  extname(file) === '.mjs' || (extname(file) === '.js' && manifestOf(file)?.type === 'module');

const MODULE_SYNTAX = /^\s*(import|export)[\s{*]|[;}]\s*export[\s{]/m;

/** `for-bundlers` is an ES module that does not declare itself one, and may import in ways that Node refuses. */
export function formatOf(file: string): 'module' | 'commonjs' | 'for-bundlers' {
  if (isDeclaredModule(file)) return 'module';
  if (extname(file) !== '.js') return 'commonjs';
  const text = readFileSync(file, 'utf8');
  const isCommonJs = /\bmodule\.exports\b|\bexports\.\w+ ?=/.test(text) || !MODULE_SYNTAX.test(text);
  return isCommonJs ? 'commonjs' : 'for-bundlers';
}

/** Marks a request that a plugin makes of esbuild, so that the plugin is not asked in turn. */
export const BY_ESBUILD = 'by-esbuild';

/** The file that esbuild itself finds for an import. */
export async function resolveByEsbuild(
  build: PluginBuild,
  { path, kind, resolveDir, importer }: OnResolveArgs,
): Promise<string | undefined> {
  const found = await build.resolve(path, { kind, resolveDir, importer, pluginData: BY_ESBUILD });
  return found.errors.length > 0 || found.external ? undefined : found.path;
}

/** Leaves the packages of our own programs for Node to load, from where they are. */
export const leavePackages: Plugin = {
  name: 'leave-packages',
  setup(build) {
    build.onResolve({ filter: /^[^./]/ }, async (args) => {
      const { path, kind, pluginData } = args;
      if (pluginData === BY_ESBUILD || kind === 'entry-point' || isBuiltin(path)) return undefined;
      const file = await resolveByEsbuild(build, args);
      if (!file || !isInstalledScript(file)) return undefined;
      return { path: kind === 'require-call' ? file : pathToFileURL(file).href, external: true };
    });
  },
};

/** The export conditions that `NODE_OPTIONS` gives a game's process. */
export function conditionsOfNodeOptions(): string[] {
  const found = (process.env.NODE_OPTIONS ?? '').matchAll(/(?:^|\s)(?:--conditions[= ]|-C )\s*"?([^\s"]+)/g);
  return Array.from(found, ([, name]) => name as string);
}

/** Makes esbuild pick the same file of a package as Node does. */
export const RESOLVE_AS_NODE = {
  platform: 'node',
  conditions: ['module-sync', 'node-addons'] as string[],
  mainFields: ['main', 'module'] as string[],
} as const;
