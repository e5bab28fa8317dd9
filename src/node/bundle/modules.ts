import { readFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Loader, OnLoadResult, Plugin } from 'esbuild';
import type { Instrumenter, Instrumenting } from '../../instrument/instrumenter.ts';
import { BUNDLE_NAMES, MAY_NEED_OWN_NAMES } from '../../instrument/module-names.ts';
import { META_ENV, RESOLVE } from './environment.ts';
import type { GameCode } from './game-code.ts';
import { isDependency } from './packages.ts';
import type { Project } from './project.ts';
import { isSloppyScript, type SloppyScripts } from './sloppy-scripts.ts';
import { inlineSourceMap } from './users-code.ts';
import { fileOf, VIRTUAL } from './vite/program.ts';

const LOADERS: Record<string, Loader> = {
  '.ts': 'ts',
  '.mts': 'ts',
  '.cts': 'ts',
  '.tsx': 'tsx',
  '.jsx': 'jsx',
};

const VITE_FEATURE = /\bimport\.meta\.glob\b|\bVITE_/;
const NAMESPACE = 'helio-meta';

/** The last such comment counts, and esbuild finds no map at this address. */
const NO_SOURCE_MAP = '\n//# sourceMappingURL=none:';

export interface ModuleRules
  extends Pick<Instrumenting, 'counts' | 'variables' | 'watchesImports' | 'isMinified'> {
  readonly code: GameCode;
  /** Without one, the modules are bundled as they were written, so that an error has its own line. */
  readonly instrumenter: Instrumenter | undefined;
  readonly sloppy: SloppyScripts;
  readonly inNode: boolean;
}

function metaModule(file: string): string {
  const paths = { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) };
  return `const paths = ${JSON.stringify(paths)};
export default { env: ${META_ENV}, ...paths, resolve: (specifier) => ${RESOLVE}(specifier, paths.url) };`;
}

/** Loads each module, as Vite left it if it did, and has it instrumented. A package's is parsed only if it has to be. */
export function gameModules(
  { file: entry, vite }: Project,
  rules: ModuleRules,
  onViteFeature: () => void,
): Plugin {
  const { instrumenter, inNode, sloppy } = rules;

  async function load(id: string): Promise<OnLoadResult> {
    const { file, code, isOwn, parse } = rules.code.module(id);
    const isAsWritten = vite?.code[id] === undefined;
    if (isAsWritten && !isDependency(id) && code.includes('import.meta') && VITE_FEATURE.test(code))
      onViteFeature();
    const isSloppy = isSloppyScript(id, code);
    const script =
      instrumenter &&
      (isOwn || rules.variables === 'all' || MAY_NEED_OWN_NAMES.test(code)) &&
      (await parse());
    const edited = script && instrumenter.instrument(script, { ...rules, host: { inNode, isSloppy, isOwn } });
    let contents = isAsWritten && instrumenter ? code + NO_SOURCE_MAP : code;
    if (edited) contents = edited.code + (edited.map ? inlineSourceMap(edited.map) : NO_SOURCE_MAP);
    // It is compiled and parsed while the bundler looks for the others.
    else if (isOwn) void parse();
    return {
      contents: isSloppy ? await sloppy.add(id, contents) : contents,
      // Also once it is compiled: only TypeScript may export a name that turns out to be a type.
      loader: (isAsWritten && LOADERS[extname(id)]) || 'js',
      resolveDir: dirname(file),
    };
  }

  return {
    name: 'game-modules',
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${BUNDLE_NAMES.meta}$`) }, ({ importer }) => ({
        path: fileOf(importer) ?? entry,
        namespace: NAMESPACE,
      }));
      build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({ contents: metaModule(path) }));
      for (const namespace of ['file', VIRTUAL]) {
        build.onLoad({ filter: /./, namespace }, async ({ path, suffix }) => {
          if (suffix === '?raw') return { contents: await readFile(path), loader: 'text' };
          return vite?.code[path] !== undefined || /\.[cm]?[jt]sx?$/.test(path) ? load(path) : undefined;
        });
      }
    },
  };
}
