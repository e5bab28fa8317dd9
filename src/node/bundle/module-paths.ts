import { readFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Loader, Plugin } from 'esbuild';
import { isDependency } from './packages.ts';

const LOADERS: Record<string, Loader> = {
  '.ts': 'ts',
  '.mts': 'ts',
  '.cts': 'ts',
  '.tsx': 'tsx',
  '.jsx': 'jsx',
};
const PROLOGUE = /^\uFEFF?(#!.*\r?\n)?((\s|\/\/.*\n|\/\*([^*]|\*(?!\/))*\*\/)*['"]use strict['"])?/;
/** Many games are built with Vite, and read these. */
const VITE_ENV = { MODE: 'test', DEV: true, PROD: false, SSR: false, BASE_URL: '/' };
const NAMESPACE = 'helio-meta';
/** As long as `import.meta`, so that columns stay where they are. */
const META = '__helioMeta';

function metaModule(file: string, inNode: boolean): string {
  const fields = JSON.stringify({
    env: VITE_ENV,
    url: pathToFileURL(file).href,
    filename: file,
    dirname: dirname(file),
  });
  if (!inNode) return `export default ${fields};`;
  return `import { createRequire } from 'node:module';
    import { pathToFileURL } from 'node:url';
    const meta = ${fields};
    meta.resolve = (specifier) => specifier.startsWith('.')
      ? new URL(specifier, meta.url).href
      : pathToFileURL(createRequire(meta.url).resolve(specifier)).href;
    export default meta;`;
}

function rewrite(source: string, file: string): string {
  // A package's own source map often leads to files that it does not ship, so its lines are named as installed.
  let text = isDependency(file) ? source.replace(/^\/\/# sourceMappingURL=.*$/m, '') : source;
  for (const [name, value] of Object.entries({ __dirname: dirname(file), __filename: file })) {
    if (!source.includes(name) || new RegExp(`(?:const|let|import)\\s[^;=(]*\\b${name}\\b`).test(source))
      continue;
    // On the first line of code, so that every line keeps its number, and after what has to come first.
    text = text.replace(PROLOGUE, (prologue) => `${prologue};var ${name} = ${JSON.stringify(value)};`);
  }
  // Only where it is used, not where a comment or a string merely speaks of it in a CommonJS file.
  if (!/\bimport\.meta\b/.test(text) || !/^\s*(import|export)[\s{*]|[;}]\s*export[\s{]/m.test(text))
    return text;
  return `${text.replace(/(?<!['"`])\bimport\.meta\b(?![ \t]+[a-z]{3}|['"`])/g, META)}\n;import ${META} from '${NAMESPACE}:';`;
}

/** Keeps `import.meta` and `__dirname` meaning each module's own file, so that games find their levels. */
export function modulePaths(inNode: boolean): Plugin {
  return {
    name: 'module-paths',
    setup(build) {
      build.onResolve({ filter: /^helio-meta:$/ }, ({ importer }) => ({
        path: importer,
        namespace: NAMESPACE,
      }));
      build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
        contents: metaModule(path, inNode),
      }));
      build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: 'file' }, async ({ path }) => {
        const source = await readFile(path, 'utf8');
        if (!isDependency(path) && !/import\.meta|__dirname|__filename/.test(source)) return undefined;
        return { contents: rewrite(source, path), loader: LOADERS[extname(path)] ?? 'js' };
      });
    },
  };
}
