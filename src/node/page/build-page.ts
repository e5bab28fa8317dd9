import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Malformed } from '../../contract/refusal.ts';
import { bundle } from '../bundle/esbuild.ts';
import { describeBuildFailure, doesNotBuild } from '../bundle/load-errors.ts';
import { noteLoads } from '../bundle/note-loads.ts';
import { ownEntries } from '../bundle/own-entries.ts';
import { findConfiguredVite, findViteOfPage } from '../bundle/vite/find.ts';
import { isFile } from '../files/paths.ts';
import { paddingAt, readMarkup, type ScriptTag } from './markup.ts';
import { pathOf, type SiteFile, SiteFiles } from './site-files.ts';
import { decodeMarkup } from './text-files.ts';

/** Vite may take this long whatever `--hang-seconds` says. */
const MIN_VITE_MS = 120_000;
const NEEDS_COMPILING = /\.(m?ts|[jt]sx)$/;
const IMPORTS_PACKAGE = /^\s*(import|export)\b(?:[^'";]*\bfrom)?\s*['"](?![./]|\w+:)/m;

/** The source that a module's address stands for, if a browser could not run it: `main.js` may be built from `main.ts`. */
function sourceToBundle(folder: string, path: string): string | undefined {
  const files = new SiteFiles([folder]);
  const found = files.read(path) ?? files.read(path.replace(/\.js$/, '.ts'));
  return found && (NEEDS_COMPILING.test(found.file) || IMPORTS_PACKAGE.test(found.bytes.toString()))
    ? found.file
    : undefined;
}

/** `inline` is a module's code within the file, at its own line and column. */
async function bundleModule(file: string, forProduction: boolean, inline?: string): Promise<SiteFile> {
  const code = await bundle({
    ...(inline === undefined
      ? { entryPoints: [file] }
      : { stdin: { contents: inline, sourcefile: basename(file), resolveDir: dirname(file) } }),
    ...(forProduction && {
      define: { 'process.env.NODE_ENV': '"production"' },
      conditions: ['module', 'production'],
    }),
    // The sources of its map are named from here.
    absWorkingDir: dirname(file),
    ...{ platform: 'browser', sourcemap: 'inline', treeShaking: false, plugins: [noteLoads(), ownEntries] },
  }).catch((error) => Promise.reject(new Malformed(doesNotBuild(describeBuildFailure(error)))));
  return { bytes: Buffer.from(code), file };
}

/** Moves each inline module that imports a package into a bundle. The document's other lines stay where they are. */
async function bundleInlineModules(
  file: string,
  path: string,
  html: string,
  modules: readonly ScriptTag[],
  forProduction: boolean,
): Promise<Map<string, SiteFile>> {
  const bundled = new Map<string, SiteFile>();
  let changed = html;
  for (const { src, start, end } of modules.toReversed()) {
    const code = html.slice(start, end);
    if (src !== undefined || !IMPORTS_PACKAGE.test(code)) continue;
    const bundlePath = `${path}.${start}.js`;
    const { bytes } = await bundleModule(file, forProduction, paddingAt(html, start) + code);
    bundled.set(bundlePath, { bytes, file: `${file}.${start}.js` });
    changed = `${changed.slice(0, start)}import${JSON.stringify(bundlePath)}${code.replace(/./g, '')}${changed.slice(end)}`;
    // The mark overrides whichever encoding the document declares.
    bundled.set(path, { bytes: Buffer.from(`\uFEFF${changed}`), file, keepsLines: true });
  }
  return bundled;
}

/**
 * What is served for a page: its folder as it is, if a browser can run that. A page of a Vite project is built by that
 * Vite, and any other module in TypeScript, or that imports a package, is bundled.
 */
export async function buildPage(
  file: string,
  root: string | undefined,
  hangMs: number,
  signal: AbortSignal,
  forProduction = false,
): Promise<SiteFiles> {
  const folder = root ?? dirname(file);
  const html = decodeMarkup(readFileSync(file));
  const { scripts, hasImportMap } = readMarkup(html);
  const modules = hasImportMap ? [] : scripts.filter(({ isModule }) => isModule);
  const setup = modules.length > 0 && findViteOfPage(file);
  if (setup) {
    const { buildWithVite } = await import('../bundle/vite/run.ts');
    const tests = process.env.VITEST ? findConfiguredVite(file) : undefined;
    const built = await buildWithVite(
      { setup, file, builds: { tests } },
      Math.max(hangMs, MIN_VITE_MS),
      signal,
    );
    if (built) {
      const outputs = built.files.map(({ folder, name, stored }): [string, () => SiteFile] => [
        pathOf(folder, join(folder, name)),
        () => ({ bytes: readFileSync(stored), file: join(folder, name) }),
      ]);
      return new SiteFiles(
        [...[built.publicDir].filter(existsSync), built.root],
        new Map(outputs),
        built.skipped,
      );
    }
  }
  const path = pathOf(folder, file);
  const bundled = await bundleInlineModules(file, path, html, modules, forProduction);
  for (const { src } of modules) {
    const url =
      src === undefined || !URL.canParse(src, 'http://localhost')
        ? undefined
        : new URL(src, `http://localhost${path}`);
    const source = url?.host === 'localhost' && sourceToBundle(folder, url.pathname);
    if (source && isFile(source)) bundled.set(url.pathname, await bundleModule(source, forProduction));
  }
  return new SiteFiles([folder], bundled);
}
