import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type * as Vite from 'vite';
import { type Overlay, statsOf } from './overlay.ts';
import { directly } from './redirect-fs.ts';

/** Vite's native code does not go through `node:fs`. These show it the modules that plugins generate, and move its cache. */
export function overlayPlugins(overlay: Overlay): Vite.Plugin[] {
  const isStored = (path: string) => statsOf(overlay.stored(resolve(path)))?.isFile() === true;
  let config: Vite.ResolvedConfig;
  const findGenerated: Vite.Plugin = {
    name: 'helio-verify:find-generated',
    enforce: 'pre',
    config: () => ({ cacheDir: join(overlay.folder, 'cache') }),
    configResolved(resolved) {
      config = resolved;
    },
    resolveId(source, importer) {
      const [, path = '', query = ''] = /^([^?]*)(.*)$/s.exec(source) ?? [];
      const isRelative = path.startsWith('.') && importer !== undefined;
      if (!isRelative && !isAbsolute(path)) return null;
      const bases = isRelative ? [resolve(dirname(importer), path)] : [path, join(config.root, path)];
      const ends = [
        '',
        ...['', '/index'].flatMap((index) => config.resolve.extensions.map((end) => index + end)),
      ];
      const found = bases
        .flatMap((base) => [...ends.map((end) => base + end), base.replace(/\.js$/, '.ts')])
        .find((file) => isStored(file) && !directly(() => statsOf(file)));
      return found ? found.replaceAll('\\', '/') + query : null;
    },
  };
  const loadGenerated: Vite.Plugin = {
    name: 'helio-verify:load-generated',
    load: (id) => (isAbsolute(id) && isStored(id) ? readFileSync(id, 'utf8') : null),
  };
  return [findGenerated, loadGenerated];
}
