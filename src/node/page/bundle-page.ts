import { basename, dirname, join } from 'node:path';
import type { Plugin } from 'esbuild';
import { Malformed } from '../../contract/refusal.ts';
import { Edits } from '../../instrument/edits.ts';
import { build } from '../bundle/esbuild.ts';
import { describeBuildFailure, doesNotBuild } from '../bundle/load-errors.ts';
import { noteLoads } from '../bundle/note-loads.ts';
import { ownEntries } from '../bundle/own-entries.ts';
import { needsCompiling } from '../files/paths.ts';
import { type ParsedMarkup, paddingAt, pathFrom } from './markup.ts';
import { pathOf, type SiteFile, SiteFiles } from './site-files.ts';

const IMPORTED = /(?:^\s*(?:import|export)\b(?:[^'";]*\bfrom)?|\bimport\s*\()\s*['"]([^'"\n]+)['"]/gm;
const INLINE = /\?inline-module=(\d+)$/;

/** `main.js` may be built from `main.ts`. */
const sourceAt = (files: SiteFiles, path: string) =>
  files.read(path) ?? files.read(path.replace(/\.js$/, '.ts'));

/** Whether any of these modules, or any that they import, is one that a browser could not run. Each has its path and code. */
function needsBundling(files: SiteFiles, entries: readonly { path: string; code: string }[]): boolean {
  const modules = [...entries];
  const seen = new Set<string>();
  for (const { path, code } of modules) {
    for (const [, address = ''] of code.matchAll(IMPORTED)) {
      if (!/^([./]|\w+:)/.test(address)) return true;
      const imported = pathFrom(path, '', address);
      const found = imported && !seen.has(imported) && seen.add(imported) && sourceAt(files, imported);
      if (found && needsCompiling(found.file)) return true;
      if (found) modules.push({ path: imported, code: found.bytes.toString() });
    }
  }
  return false;
}

/**
 * Bundles a document's modules, if it needs that. They are bundled together, so that they share what they import. An
 * inline one moves into a file, and the document's other lines stay where they are.
 */
export async function bundlePage(
  { folder, file, html }: { folder: string; file: string; html: string },
  { scripts, base }: ParsedMarkup,
  forProduction: boolean,
): Promise<Map<string, SiteFile>> {
  const [files, path] = [new SiteFiles([folder]), pathOf(folder, file)];
  const edits = new Edits(html);
  const entries = scripts.flatMap(({ isModule, src, start, end }) => {
    const at = isModule ? pathFrom(path, base, src ?? `${basename(path)}.${start}.js`) : undefined;
    if (at === undefined) return [];
    if (src !== undefined) {
      const found = sourceAt(files, at);
      return found ? { path: at, code: found.bytes.toString(), in: found.file, inline: undefined } : [];
    }
    const code = html.slice(start, end);
    if (code.search(IMPORTED) < 0) return [];
    edits.replace({ start, end }, `import${JSON.stringify(at)}${code.replace(/./g, '')}`);
    return { path: at, code, in: `${file}?inline-module=${start}`, inline: paddingAt(html, start) + code };
  });
  if (!entries.some((entry) => needsCompiling(entry.in)) && !needsBundling(files, entries)) return new Map();

  const onSite: Plugin = {
    name: 'site',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: INLINE }, ({ path: given }) => ({ path: file, suffix: given.slice(file.length) }));
      onResolve({ filter: /^\/[^/]/ }, ({ path: given, kind }) => {
        const found = kind === 'entry-point' ? undefined : sourceAt(files, given);
        return found && { path: found.file };
      });
      onLoad({ filter: /\.html?$/i }, ({ suffix }) => {
        const entry = entries.find((one) => one.in === file + suffix);
        const resolveDir = join(folder, decodeURIComponent(dirname(entry?.path ?? '')));
        return entry && { contents: entry.inline as string, loader: 'js', resolveDir };
      });
    },
  };
  const { outputFiles = [] } = await build({
    entryPoints: entries.map((entry) => ({ in: entry.in, out: decodeURIComponent(entry.path.slice(1)) })),
    ...(forProduction && {
      define: { 'process.env.NODE_ENV': '"production"' },
      conditions: ['module', 'production'],
    }),
    ...{ absWorkingDir: folder, outdir: folder, splitting: entries.length > 1, platform: 'browser' },
    ...{ sourcemap: 'inline', treeShaking: false, plugins: [onSite, noteLoads(), ownEntries] },
  }).catch((error) => Promise.reject(new Malformed(doesNotBuild(describeBuildFailure(error)))));

  const bundled = new Map<string, SiteFile>();
  for (const output of outputFiles) {
    // esbuild adds its ending to each entry's own.
    const written = pathOf(folder, output.path);
    const entry = entries.find((one) => `${one.path}.js` === written);
    const source =
      entry && entry.inline === undefined && dirname(entry.in) === dirname(output.path)
        ? entry.in
        : output.path;
    bundled.set(entry?.path ?? written, { bytes: Buffer.from(output.contents), file: source });
  }
  // The mark overrides whichever encoding the document declares.
  if (entries.some(({ inline }) => inline))
    bundled.set(path, { bytes: Buffer.from(`\uFEFF${edits.apply().code}`), file, keepsLines: true });
  return bundled;
}
