import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findConfiguredVite, findViteOfPage } from '../bundle/vite/find.ts';
import { bundlePage } from './bundle-page.ts';
import { readMarkup } from './markup.ts';
import { pathOf, type SiteFile, SiteFiles } from './site-files.ts';
import { decodeMarkup } from './text-files.ts';

/** Vite may take this long whatever `--hang-seconds` says. */
const MIN_VITE_MS = 120_000;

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
  const markup = readMarkup(html);
  const modules = markup.hasImportMap ? [] : markup.scripts.filter(({ isModule }) => isModule);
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
        built.base,
      );
    }
  }
  const bundled =
    modules.length > 0 ? await bundlePage({ folder, file, html }, markup, forProduction) : undefined;
  return new SiteFiles([folder], bundled);
}
